"""A study's definition: the same in the designer, in a YAML file and in the database."""

from webapp.definition.parts import DefinitionError, Problem
from webapp.definition.study import Condition, Definition, parse_definition

__all__ = ["Condition", "Definition", "DefinitionError", "Problem", "parse_definition"]
