"""What a wrong answer in each stage can do to training, where nothing more exact is known."""

from ..fixtures.case import Case

UNSTEADY = "what the model gets depends on chance, or on what came before"
OF_STAGES = {
    "read": "the model can learn from other text than the file holds",
    "model": "texts can be encoded with a vocabulary that the model was not trained on",
    "encode": "wherever such text occurs, the model gets other IDs than it was trained on",
    "decode": "generated text can be shown wrongly; training itself is not harmed",
    "windows": "the model can be trained on other rows than the settings ask for",
    "rows": "the model can get other rows than the options ask for",
    "sampling": "the batches differ from the trainer's own, so its runs cannot be repeated",
    "resume": "after a restart, the run may not go on as it would have",
    "files": "whoever opens such a file can be misled about what it holds",
    "batches": "the batches differ from PyTorch's, so a run cannot be repeated in another port",
    "sequences": "the model can be trained on other rows than the data holds",
    "split": "the data can differ from what other ports give for the same settings",
    "audit": "the figures mislead, although training itself is not changed",
    "instructions": "the model can learn from other text or other targets than the entries hold",
    "pack": "whoever opens the token file can be misled about the text that it was made from",
}
# These do other harm than the rest of their stage.
OF_OPERATIONS = {
    "roundtrip": "if the fault is in encoding and not in decoding, the model gets other IDs",
    "contexts": "the contexts that are shown mislead, although they are not trained on",
    "mask": "the model can attend to other tokens than it should",
    "account_rows": OF_STAGES["audit"],
}


def usual_effect(case: Case) -> str:
    return OF_OPERATIONS.get(case.op) or OF_STAGES.get(case.stage, "")
