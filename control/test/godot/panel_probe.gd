extends Reference
# Reads a learning panel as a player would see it.


static func added_to(parent: Node) -> Node:
	var panel = load("res://addons/persona_control/learning_panel.tscn").instance()
	parent.add_child(panel)
	return panel


# The texts on show, by the name of their label.
static func lines(panel: Node) -> Dictionary:
	var texts := {}
	for label in panel.get_node("Box/Lines").get_children():
		if label.is_visible_in_tree():
			texts[label.name] = label.text
	return texts


# The lines, once the parent is no longer being looked up.
static func settled(panel: Node) -> Dictionary:
	yield(panel.get_tree(), "idle_frame")
	while lines(panel).get("Genes", "").begins_with("Looking"):
		yield(panel.get_tree(), "idle_frame")
	return lines(panel)


# The box's size, and its distance from each edge of the screen.
static func place(panel: Node) -> Dictionary:
	var box: Rect2 = panel.get_node("Box").get_global_rect()
	var far: Vector2 = panel.get_viewport().get_visible_rect().size - box.end
	return {
		"left": box.position.x,
		"top": box.position.y,
		"right": far.x,
		"bottom": far.y,
		"width": box.size.x,
		"height": box.size.y,
	}
