"""A study's definition: the same in the designer, in a YAML file and in the database."""

from webapp.definition.checks import parse_definition
from webapp.definition.parts import DefinitionError, Problem
from webapp.definition.procedure import Condition
from webapp.definition.study import Definition

__all__ = ["Condition", "Definition", "DefinitionError", "Problem", "parse_definition"]
