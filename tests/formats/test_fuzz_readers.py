from clustercount.formats.table import FORMATS
from scripts.fuzz_readers import SAMPLES, fuzz, samples_in


def test_mutated_files_are_read_or_refused():
    tally = fuzz(samples_in(SAMPLES), runs=1500, seed=0)
    assert set(tally) == {f"{name} {end}" for name in FORMATS for end in ("read", "refused")}
