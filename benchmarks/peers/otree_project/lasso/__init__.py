"""oTree's quickest way to save: a live page that adds one row for each message."""

import json

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, ExtraModel, Page, models


class C(BaseConstants):
    NAME_IN_URL = "lasso"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    pass


class Answer(ExtraModel):
    player = models.Link(Player)
    body = models.LongStringField()


class Trials(Page):
    @staticmethod
    def live_method(player, data):
        Answer.create(player=player, body=json.dumps(data))
        return {player.id_in_group: "stored"}


page_sequence = [Trials]
