"""Training, end to end, with a tiny transformer that starts from random weights."""

import json
import shutil

import numpy as np
import polars as pl
import pytest

from mosaic.experiments.replications.nikolaus_2024 import replicate
from mosaic.grammaticality.annotation import annotate
from mosaic.grammaticality.building import train_classifier
from mosaic.grammaticality.classifier import Classifier
from mosaic.grammaticality.evaluation import AS_SAID, evaluate_classifier
from mosaic.grammaticality.settings import Recipe
from mosaic.grammaticality.study import Study
from mosaic.grammaticality.turns import in_context
from tests.grammaticality import invented

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

DUTCH = [
    f"{start} de {noun} {end}"
    for start in ("ik zie", "nu pakt hij", "pak", "zoek jij")
    for noun in ("bal", "auto", "poes", "hond", "stoel", "beker", "fiets", "appel")
    for end in ("niet", "ook", "weer", "nog", "even")
]


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    from mosaic.grammaticality.baselines import byte_pairs

    folder = tmp_path_factory.mktemp("data")
    table = invented.labels()
    table.write_csv(folder / "labels.csv")
    folds = "".join(f"t{number}.cha,{number % 2}\n" for number in range(6))
    (folder / "folds.csv").write_text("transcript_file,fold\n" + folds)
    invented.growing_child(folder / "pool")
    words = transformers.PreTrainedTokenizerFast(
        tokenizer_object=byte_pairs(" " + pl.Series([*table["transcript_clean"], *DUTCH])),
        eos_token="<edge>",
    )
    size = {
        "vocab_size": len(words),
        "hidden_size": 32,
        "initializer_range": 0.1,
        "num_attention_heads": 2,
    }
    configs = {
        "encoder": transformers.BertConfig(**size, num_hidden_layers=2, intermediate_size=32),
        "decoder": transformers.GPT2Config(**size, num_hidden_layers=1),
    }
    for name, config in configs.items():
        torch.manual_seed(0)
        transformers.AutoModel.from_config(config).save_pretrained(folder / name)
        words.save_pretrained(folder / name)
    return folder


@pytest.fixture
def models(data, tmp_path, monkeypatch):
    """A model's name is part of its seed, so the name must not vary from run to run."""
    for name in ("encoder", "decoder"):
        shutil.copytree(data / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)


TINY = Recipe(model="encoder", learning_rate=0.005, epochs=10, batch=16)


def test_distilled_model_labels_a_corpus_and_its_training_resumes(
    data, models, tmp_path, monkeypatch
):
    from mosaic.grammaticality import training

    study = Study(data, [data / "pool"], data / "folds.csv", tmp_path / "work")
    student = {"student": "encoder", "student_rate": 0.005, "distil": 100}
    recipe = TINY.replace(practice=40, epochs=20, student_epochs=6, **student)
    scores = train_classifier(study, tmp_path / "model", recipe, cross_validate=True)
    assert len(scores) == 4
    assert scores["pcc"].min() > 0.8

    labelled = annotate(data / "pool", model=tmp_path / "model", context=0).utterances
    wrong = labelled["text"].str.starts_with("me ")
    assert ((labelled["label"] == "ungrammatical") == wrong).mean() > 0.95
    assert labelled.filter(wrong)["errors"].mode().item() == "determiner, other"

    monkeypatch.setattr(training, "fit", None)
    with study.trainer(recipe) as trainer:
        teachers = [trainer.teacher(kept) for _, kept, _ in study.splits()]
        inputs = in_context(study.labelled, 2)
        unquantised = trainer.student(study.labelled, teachers).predict(inputs)
    assert np.abs(Classifier(tmp_path / "model")(inputs) - unquantised).mean() < 0.02


def test_no_fold_is_seen_by_its_model_or_teacher(data, models, monkeypatch):
    from mosaic.grammaticality.training import Trainer

    seen, voter = [], Trainer.voter

    def spy(self, labelled, number):
        seen.append(set(labelled["transcript"]))
        return voter(self, labelled, number)

    monkeypatch.setattr(Trainer, "voter", spy)
    evaluate_classifier(Study(data, folds=data / "folds.csv"), TINY.replace(epochs=1))
    assert seen == [{"t1.cha", "t3.cha", "t5.cha"}, {"t0.cha", "t2.cha", "t4.cha"}]


def test_decoders_vote_and_are_scored_on_new_labels(cli, data, models, tmp_path):
    options = ["--learning-rate", 0.01, "--epochs", 4, "--batch", 16, "--voters", 2]
    done = cli("grammaticality", "train", data, "--model", "decoder", *options, "--out", "m")
    assert done.status == 0, done.err
    assert len(list((tmp_path / "m").glob("*.onnx"))) == 2
    assert json.loads((tmp_path / "m" / "record.json").read_text())["categories"] == []

    assert "cannot test it" in cli("grammaticality", "evaluate", data, "--model", "m").err
    new = invented.labels(seed=1).with_columns(transcript_file="new " + pl.col("transcript_file"))
    new.write_csv(tmp_path / "new.csv")
    rows = cli("grammaticality", "evaluate", "new.csv", "--model", "m", "--format", "json").rows
    assert rows[0]["pcc"] > 0.8


def test_the_lstm_pretrains_stops_early_and_is_saved(data, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("mosaic.grammaticality.lstm.WIDTH", 24)
    recipe = Recipe(model="lstm", practice=50, batch=16, learning_rate=0.02, patience=2)
    with caplog.at_level("INFO", "mosaic"):
        train_classifier(Study(data, [data / "pool"]), tmp_path / "model", recipe)
    assert 3 <= caplog.text.count("validation PCC") < recipe.epochs
    inputs = pl.DataFrame({"context": "- what is it?", "text": ["I want a dog.", "me see cup."]})
    assert Classifier(tmp_path / "model")(inputs)[:, :3].argmax(axis=1).tolist() == [2, 0]


def test_filled_in_sheets_train_a_classifier_for_their_language(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("mosaic.grammaticality.lstm.WIDTH", 24)
    made = cli("grammaticality", "sheet", "example:nl-child", "--size", 400, "--out", "coding")
    assert made.status == 0, made.err
    sheet = pl.read_csv(tmp_path / "coding" / "sheet.csv")
    has_article = pl.col("text").str.contains(r"\b(de|het|een)\b")
    filled = sheet.with_columns(is_grammatical=pl.when(has_article).then(1).otherwise(-1))
    filled.reverse().write_csv(tmp_path / "coding" / "sheet.csv", separator=";")
    turns = Study(tmp_path / "coding").labelled["turns"]
    assert turns.list.len().max() == 8 and turns[-1][0][:2] in ("- ", "= ")

    options = ["--model", "lstm", "--context", 0, "--batch", 16, "--learning-rate", 0.02]
    assert cli("grammaticality", "train", "coding", *options, "--out", "m").status == 0
    labelled = annotate("example:nl-child", model=tmp_path / "m").utterances.drop_nulls("label")
    assert labelled.select((has_article == (pl.col("label") == "grammatical")).mean()).item() > 0.9
    assert "knows only Dutch" in cli("grammaticality", "annotate", "example:en", "--model", "m").err
    options = ["--measures", "grammaticality", "--classifier", "m", "--format", "json"]
    assert 0 < cli("score", "example:nl", *options).rows[0]["grammatical"] < 1

    rows = cli("benchmark", "--data", "example:nl-child", "--learner", "ngram", *options).rows
    assert {row["measure"] for row in rows} >= {"grammatical"}

    filled.write_csv(tmp_path / "alone.csv")
    assert "Put its key.csv" in cli("grammaticality", "train", "alone.csv", "--out", "n").err


def test_baselines_and_curves(cli, data, tmp_path):
    def run(*options):
        return cli("grammaticality", "evaluate", data, "--format", "json", "--model", *options).rows

    assert run("majority")[0]["pcc"] == 0
    assert run("svm", "--ngrams", 2, "--out", "svm")[0]["pcc"] > 0.9
    assert {"confusion.csv", "recall.png"} <= {path.name for path in (tmp_path / "svm").iterdir()}
    small, whole = run(
        "svm", "--ngrams", 1, "--curve", "size", "--at", 0.02, "--at", 1, "--out", "c"
    )
    assert small["pcc"] < whole["pcc"]
    assert (tmp_path / "c" / "by_size.svg").exists()
    invented.labels(transcripts=10).write_csv(tmp_path / "more.csv")
    options = [
        "--model",
        "majority",
        "--curve",
        "context",
        "--at",
        0,
        "--at",
        2,
        "--format",
        "json",
    ]
    rows = cli("grammaticality", "evaluate", "more.csv", *options).rows
    assert [row["context"] for row in rows] == [0, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "svm"], "cannot be saved"),
        (["--student", "any"], "Give --pool"),
        (["--model", "./no/such/folder"], "Cannot load the model"),
        (["--model", "encoder", "--layers", 1, "--frozen", 1], "--frozen"),
    ],
)
def test_a_bad_recipe_is_refused(cli, data, models, tmp_path, options, message):
    outcome = cli("grammaticality", "train", data, "--out", "m", *options)
    assert outcome.status == 1
    assert message in outcome.err
    assert not (tmp_path / "m").exists()


def test_table_3_says_where_each_figure_came_from(data):
    table = replicate(data, ["majority"])["table_3"]
    rows = {row["model"]: row for row in table.to_dicts()}
    assert (rows["Majority class"]["pcc"], rows["Majority class"]["source"]) == (0, "run now")
    assert (rows["DeBERTa"]["pcc"], rows["DeBERTa"]["published_pcc"]) == (None, 0.71)
    assert rows[f"Shipped model, {AS_SAID}"]["source"] == "recorded"


def test_the_svm_is_within_003_of_the_paper(shared):
    study = Study(shared / "data" / "grammaticality")
    scores = evaluate_classifier(study, Recipe(model="svm", ngrams=1))["scores"]
    assert scores["pcc"][0] == pytest.approx(0.28, abs=0.03)


@pytest.mark.parametrize("larger", [None, "encoder"])
def test_a_student_learns_a_language_that_has_no_labels(cli, data, models, tmp_path, larger):
    lines = [f"*{who}:\t{text} ." for text in DUTCH * 3 for who in ("MOT", "CHI")]
    headers = "@Begin\n@Languages:\tnld\n@Participants:\tCHI Target_Child, MOT Mother\n"
    (tmp_path / "dutch.cha").write_text(headers + "\n".join(lines) + "\n@End\n")
    student = {"student": "encoder", "student_rate": 0.005, "student_batch": 4, "distil": 200}
    recipe = TINY.replace(
        transfer_to=["nl"], transfer_model=larger, student_practice=960, **student
    )
    train_classifier(Study(data, [data / "pool", "dutch.cha"]), "model", recipe)
    result = annotate("dutch.cha", model="model")
    assert "No human labels in Dutch" in result.record["caveat"]
    (tmp_path / "halting.cha").write_text(headers + "*CHI:\t&-eh <ik zie> [/] ik zie Bal !\n@End\n")
    assert annotate("halting.cha", model="model").utterances["as_read"][0] == "ik zie bal"
    options = ["--measures", "grammaticality", "--classifier", "model", "--labelled", 50]
    assert "No human labels in Dutch" in cli("score", "dutch.cha", *options).err
    assert "No human labels" not in cli("score", data / "pool", *options).err
    classifier = Classifier("model")
    assert classifier.languages == ["eng", "nld"]
    right, wrong = (
        classifier(pl.DataFrame({"text": texts, "context": ""}))[:, 2]
        for texts in (DUTCH, [text.replace(" de ", " ") for text in DUTCH])
    )
    assert (right > wrong).mean() > 0.9
