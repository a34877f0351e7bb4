class_name PersonaJob
extends RefCounted
## What a game needs to play one run.
##
## An evaluator is given one of these, and a device gets a [PersonaRun], which is one too.
## So the same scene can serve both.

## The bot, as [code]{v, genes, weapon_pref}[/code]. Changing it does not change what is posted.
var genome: Dictionary
## Each gene by its name: a [float], an [int], a [bool], or the [String] of a choice.
var genes: Dictionary:
	get:
		return genome.genes
## The style that this run aims at. The bot need not know it.
var role: String
## The handicap to give the bot.
var skill: String
## The role and the skill, as [code]role:skill[/code].
var cell: String:
	get:
		return "%s:%s" % [role, skill]
## Seed all of the game's chance with this.
var run_seed: int
## End the run after so many ticks, with [code]capped[/code] in its outcome. 0 means no limit.
var max_ticks: int
## The game's settings that this run changes, each with its type in [code]knobs.json[/code].
## Most runs change none, so give today's value as the default: [code]knobs.get("lives", 3)[/code].
var knobs: Dictionary
## In a game of two sides, the other bot, as [code]{genome, genes, role, skill}[/code]. Else empty.
var opponent: Dictionary
## In a game of two sides, 0 if this bot moves first or plays the first side, and else 1.
var seat: int
