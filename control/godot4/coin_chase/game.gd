extends Node2D
## One run: collect coins for eight seconds, unless a mine gets you first.

signal ended(outcome: Dictionary)

const Job := preload("res://addons/persona_control/job.gd")
const Bot := preload("bot.gd")
const COIN := preload("coin.tscn")
const MINE := preload("mine.tscn")

const FIELD := Vector2(720, 560)
const TICKS := 480
const SPEED := 240.0
## Nearer to a mine than this, the player is in danger.
const NEAR := 110.0
## What the game does today. A job names only the knobs that differ from this.
const KNOBS := {
	"coins": 6,
	"mines": 4,
	"mine_speed": 170.0,
	"sprint_boost": 1.5, # A sprinter is this much faster, and slower to turn.
	"deadly_mines": true,
	"edges": "bounce", # What a mine does at the edge of the field.
}

## Set this before the scene enters the tree.
var job: Job
## Set this to null to steer with the arrow keys.
var bot: Bot

var _random := RandomNumberGenerator.new()
var _coins: Array[Area2D]
var _mines: Dictionary[Area2D, Vector2]
var _velocity := Vector2.ZERO
var _sprints := false
var _ticks := 0
var _ticks_in_danger := 0
var _collected := 0
var _is_hit := false

@onready var _knobs := KNOBS.merged(job.knobs, true)
@onready var _player: Area2D = $Player


func _ready() -> void:
	_random.seed = job.run_seed
	bot = Bot.new(job.genes, job.skill)
	_sprints = job.genes.sprints
	for _each: int in _knobs.coins:
		_coins.append(_spawn(COIN))
	for _each: int in _knobs.mines:
		_mines[_spawn(MINE)] = Vector2.from_angle(_random.randf() * TAU) * _knobs.mine_speed


func _physics_process(delta: float) -> void:
	_ticks += 1
	_move_player(delta)
	_move_mines(delta)
	for area in _player.get_overlapping_areas():
		if area in _mines:
			_is_hit = _knobs.deadly_mines
		else:
			_collect(area)
	if _is_hit or job.reached_limit(_ticks) or (_ticks >= TICKS and not job.max_ticks):
		set_physics_process(false)
		ended.emit(outcome())


## How the run has gone so far.
func outcome() -> Dictionary:
	return {
		"value": _collected,
		"measures": {"danger": _ticks_in_danger / maxf(_ticks, 1)},
		"metrics": {"hit": int(_is_hit)},
	}


func _move_player(delta: float) -> void:
	var heading: Vector2
	if bot:
		heading = bot.steer(_player.position, _coins, _mines)
	else:
		heading = Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")
	var boost: float = _knobs.sprint_boost if _sprints else 1.0
	_velocity = _velocity.lerp(heading * SPEED * boost, 0.25 / boost)
	_player.position = (_player.position + _velocity * delta).clamp(Vector2.ZERO, FIELD)


func _move_mines(delta: float) -> void:
	var is_in_danger := false
	for mine in _mines:
		var place := mine.position + _mines[mine] * delta
		if _knobs.edges == "wrap":
			place = place.posmodv(FIELD)
		mine.position = place
		if place.x < 0 or place.x > FIELD.x:
			_mines[mine].x *= -1
		if place.y < 0 or place.y > FIELD.y:
			_mines[mine].y *= -1
		is_in_danger = is_in_danger or place.distance_to(_player.position) < NEAR
	_ticks_in_danger += int(is_in_danger)


func _collect(coin: Area2D) -> void:
	_collected += 1
	_coins.erase(coin)
	coin.queue_free()
	_coins.append(_spawn(COIN))


func _spawn(scene: PackedScene) -> Area2D:
	var area: Area2D = scene.instantiate()
	area.position = _player.position
	while area.position.distance_to(_player.position) < NEAR:
		area.position = Vector2(_random.randf(), _random.randf()) * FIELD
	add_child(area)
	return area
