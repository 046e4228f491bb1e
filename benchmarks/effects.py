"""The tests of factors beside lme4's crossed random effects, on real and on simulated data.

    python -m benchmarks.effects DATA [--studies 200]

It needs R with lme4 and lmerTest. DATA holds people/, as for the other benchmarks.
"""

import argparse
import io
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd

import dotlab
from tests.support.designs import crossed_design, null_measures, p_values

# For each column whose name starts with y: each term's estimate and Satterthwaite test.
LMER = """
suppressMessages(library(lmerTest))
rows <- read.csv(file("stdin"), stringsAsFactors = TRUE)
options(contrasts = c("contr.sum", "contr.poly"))
cat("measure,factor,estimate,p\\n")
for (y in grep("^y", names(rows), value = TRUE)) {
  fit <- suppressWarnings(suppressMessages(lmer(paste(y, commandArgs(TRUE)), rows)))
  tests <- anova(fit)
  for (term in rownames(tests)) cat(y, ",", term, ",", -2 * fixef(fit)[paste0(term, 1)], ",", tests[term, "Pr(>F)"], "\\n", sep = "")
}
"""  # noqa: E501
FACTORS = ["kind", "size", "group", "again"]
SIMULATED = (
    "~ (kind + size + group + again)^2 + (1|person) + (1|pattern) + (1|person:pattern)"
    " + (1|person:kind) + (1|person:size) + (1|person:again) + (1|pattern:group)"
    " + (1|pattern:again)"
)
REAL = (
    "~ (kind + dots + presentation)^2 + (1|participant) + (1|stimulus)"
    " + (1|participant:stimulus) + (1|participant:kind)"
)


def lmer(rows, formula):
    named = {name: "l" + rows[name].astype(str) for name in rows if not name.startswith("y")}
    script = LMER.replace("commandArgs(TRUE)", repr(formula))
    text = rows.assign(**named).to_csv(index=False)
    return pd.read_csv(
        io.StringIO(subprocess.check_output(["Rscript", "-e", script], input=text, text=True))
    )


def real(folder):
    dots = pd.read_csv(folder / "stimuli.csv")
    dots["kind"] = dots.stimulus.str.split("_").str[1]
    report = dotlab.analyze(
        dotlab.load(stimuli=dots, responses=folder / "responses.csv"), ["cohesion"]
    )
    rows = report.table("trials_lasso")[
        ["participant", "stimulus", "presentation", "kind", "dots", "agreement", "groups", "strays"]
    ]
    scores = report.judgments.query("model == 'cohesion'").reset_index()
    rows = rows.assign(single_ari=scores.single_ari, exact_match=scores.exact_match)
    measures = list(rows.columns[5:])
    theirs = lmer(rows.rename(columns={name: f"y{name}" for name in measures}), REAL).query(
        "factor == 'kind'"
    )
    ours = report.effects.query("factor == 'kind' and model != 'panel'").set_index("measure")
    print(f"{'dispersed less clustered':26}{'dotlab':>9}{'p':>9}{'lme4':>9}{'p':>9}")
    for name, (_, row) in zip(measures, theirs.iterrows(), strict=True):
        print(
            f"{name:26}{ours.difference[name]:9.4f}{ours.p[name]:9.4f}{row.estimate:9.4f}{row.p:9.4f}"
        )


def simulated(studies):
    rng = np.random.default_rng(0)
    rows = crossed_design(20, 16, rng, missing=0.1)
    planted = 0.9 * rows.kind + 0.4 * rows["size"] + 0.9 * rows.group + 0.4 * rows.again
    values = null_measures(rows, studies, rng) + planted.to_numpy()[:, None]
    start = time.perf_counter()
    ours, middle = p_values(rows, values), time.perf_counter()
    theirs = lmer(rows.join(pd.DataFrame(values).add_prefix("y")), SIMULATED)
    end = time.perf_counter()
    print(f"\n{studies} studies: dotlab {middle - start:.1f} s, lme4 {end - middle:.0f} s")
    nulls = p_values(rows, null_measures(rows, 10_000, rng))
    print(f"{'significant at .05':26}{'null':>9}{'power':>9}{'lme4':>9}")
    for name in FACTORS:
        shares = (nulls[name,], ours[name,], theirs.p[theirs.factor == name])
        print(f"{name:26}" + "".join(f"{np.mean(p < 0.05):9.1%}" for p in shares))
    worst = max(np.mean(p < 0.05) for term, p in nulls.items() if term[1:])
    print(f"{'the worst interaction':26}{worst:9.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--studies", type=int, default=200)
    arguments = parser.parse_args()
    real(arguments.data / "people")
    simulated(arguments.studies)


if __name__ == "__main__":
    main()
