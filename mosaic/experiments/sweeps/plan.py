"""What a sweep's conditions need, each piece made once, and the tasks that they come to."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any
from uuid import uuid4

from mosaic.corpus.corpus import Corpus
from mosaic.corpus.reading import corpus_of
from mosaic.corpus.selection import Selection
from mosaic.errors import MosaicError
from mosaic.experiments.comparing import input_for
from mosaic.experiments.design import inputs_of
from mosaic.experiments.outcomes import Row, choose_measures
from mosaic.experiments.sweeps.grid import Condition, Grid
from mosaic.experiments.sweeps.tasks import Task
from mosaic.experiments.targets import Brief, Target, check_language, children_in, prepare
from mosaic.experiments.training import lexicon_of, origin_of
from mosaic.files.hand_work import file_hash
from mosaic.languages.settings import Coding
from mosaic.speech import Speech
from mosaic.version import __version__

_CONDITIONS_IN_A_TASK = 12


class Plan:
    def __init__(
        self, grid: Grid, corpus: Corpus, child: Corpus | None, coding: Coding, brief: Brief
    ) -> None:
        self.grid, self.corpus, self.child, self.coding, self.brief = (
            grid,
            corpus,
            child,
            coding,
            brief,
        )
        self.origin = origin_of(corpus, brief.selection, coding)
        self.conditions: list[Condition] = []
        self.failures: list[Row] = []
        self._inputs = cache(lambda selection, pool: inputs_of(corpus, selection, pool))
        self._targets: dict[object, list[Target]] = {}
        self._id = uuid4().hex

    def identity(self, learner: object) -> dict[str, Any]:
        """All that the numbers depend on. Files count by content, not by name."""
        first = next(each for _, each in self.grid.conditions() if isinstance(each, Condition))
        settings = {**first.design.dump(), **self.origin["coding"], **self.brief.dump()}
        code = learner.rpartition(":")[0] if isinstance(learner, str) else None
        files = (self.coding.lexicon, self.coding.language, self.brief.comparing.codes, code)
        lexical = corpus_of(self.coding.lexicon_from).sources if self.coding.lexicon_from else []
        return {
            "axes": list(self.grid.axes.items()),
            "settings": settings,
            "overruled presets": sorted(self.grid.base) if "model" in self.grid.axes else None,
            "inputs": [source["sha256"] for source in (*self.corpus.sources, *lexical)],
            "children": self.child and [source["sha256"] for source in self.child.sources],
            "files": [file_hash(Path(each)) for each in files if each and Path(each).is_file()],
            "versions": __version__,
        }

    def prepare(self) -> None:
        widest = Selection(speaker="all") if {*self.grid.axes} & {*Selection.model_fields} else None
        self.lexicon = lexicon_of(self.corpus, widest or self.brief.selection, self.coding)
        self.names = list(self.brief.comparing.measures or ["finiteness"] * bool(self.lexicon))
        if "determiners" in self.names and not self.child:
            raise MosaicError("Determiners are measured in a child's windows. Give --child.")
        self.measures = choose_measures(self.lexicon, self.names, self.brief.comparing)
        self._own = replace(self.brief, selection=self.brief.selection.replace(speaker=()))
        self._children = children_in(self.child, self._own.selection) if self.child else {}
        language = self.lexicon.language.code if self.lexicon else self.origin["language"]
        check_language(self._children, self._own.selection, language)
        for number, found in self.grid.conditions():
            if isinstance(found, Condition):
                inputs = list(self.inputs(found))
                for target in self.targets(found):
                    input_for(target.name, inputs)
                self.conditions.append(found)
            else:
                self.failures.append({"condition": number, "error": found})

    def inputs(self, condition: Condition) -> dict[str, Speech]:
        inputs: dict[str, Speech] = self._inputs(
            condition.selection, condition.design.training.pool
        )
        return inputs

    def targets(self, condition: Condition) -> list[Target]:
        settings, seed = condition.design.settings, condition.design.training.seed
        key = (settings.questions_apart, settings.utterance_type, settings.third_singular, seed)
        if key not in self._targets:
            self._targets[key] = [
                prepare(corpus, self._own, self.names, settings, self.lexicon, seed)
                for corpus in self._children.values()
            ]
        return self._targets[key]

    def child_rows(self) -> Iterator[tuple[int, list[Row]]]:
        """For each condition, the children's figures in the stages that were matched."""
        span = self.brief.comparing.fit_from, self.brief.comparing.fit_to
        for condition in self.conditions if self.child else ():
            rows: list[Row] = []
            for target in self.targets(condition):
                stages = target.within(*span)
                kept = (r for r in target.rows if r["unit"] == "window" or r["stage"] in stages)
                rows += [row | {"target_child": target.name} for row in kept]
            yield condition.number, rows

    def tasks(self) -> Iterator[Task]:
        """Low thresholds come first, since their overlaps serve the higher ones."""
        nets = defaultdict(list)
        for each in self.conditions:
            nets[each.selection, each.design.training.pool, each.design.net_key].append(each)
        span = self.brief.comparing.fit_from, self.brief.comparing.fit_to
        for net, sharing in enumerate(nets.values()):
            sharing.sort(key=lambda condition: condition.design.settings.overlap)
            inputs = self.inputs(sharing[0])
            replicates = range(1, sharing[0].design.training.replicates + 1)
            for (place, child), replicate in product(enumerate(inputs), replicates):
                for start in range(0, len(sharing), _CONDITIONS_IN_A_TASK):
                    conditions = {
                        each.number: (
                            each.design,
                            [
                                t
                                for t in self.targets(each)
                                if input_for(t.name, [*inputs]) == child
                            ],
                        )
                        for each in sharing[start : start + _CONDITIONS_IN_A_TASK]
                    }
                    name = f"{net}-{place}-{replicate}"
                    yield Task(
                        f"{name}-{start}",
                        f"{self._id}-{name}",
                        child,
                        inputs[child],
                        replicate,
                        self.lexicon,
                        self.measures,
                        span,
                        conditions,
                    )
