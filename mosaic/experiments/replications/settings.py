"""The studies, and how they are run."""

from pydantic import Field

from mosaic.experiments.settings import Work
from mosaic.settings import Several

STUDIES = {
    "freudenthal-2003": "Input size and generativity (Freudenthal, Pine & Gobet, 2003)",
    "freudenthal-2009": "Optional infinitives across languages (Freudenthal, Pine & Gobet, 2009)",
    "freudenthal-2015": "Defaulting (Freudenthal and colleagues, 2015)",
    "meylan-2017": "Determiner productivity (Meylan, Frank, Roy & Levy, 2017)",
    "nikolaus-2024": "Annotating grammaticality (Nikolaus and colleagues, 2024)",
}


class Replicating(Work):
    seed: int = Field(0, ge=0, lt=2**63, description="The same seed gives the same result.")
    replicates: int = Field(10, ge=1, le=1000, description="MOSAIC: learners in each condition.")
    child: Several[str] = Field((), description="MOSAIC: only these children, by name.")
    preparations: Several[str] = Field((), description="meylan-2017: more than Singulars-LN.")
    models: Several[str] = Field(
        ("majority", "svm"), description="nikolaus-2024: the paper's models to train."
    )
