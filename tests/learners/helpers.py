from mosaic.learners.mosaic.learner import Mosaic
from mosaic.learners.mosaic.settings import ModelSettings
from mosaic.speech import Speech


def trained(lines, runs, seed=0, **settings):
    """With certain learning, unless the settings say otherwise."""
    settings = ModelSettings(**{"saturation": 1, **settings})
    return Mosaic.untrained(Speech.from_texts(lines), settings, seed=seed).trained(runs)


def phrases(learner, moment=None):
    """Each stored phrase, with the moments of its birth and of its end marker."""
    net = learner.net
    names = [()]
    for node in range(1, net.nodes_at(learner.end if moment is None else moment)):
        names.append((*names[net.parent[node]], net.input.vocabulary[net.word[node]]))
    return {name: (net.born[i], net.marked[i]) for i, name in enumerate(names) if name}


def said(speech, novel):
    return sorted(speech.texts().filter(speech.about["novel"] == novel))
