extends Node

const SCENE = preload("unfinished.tscn")
