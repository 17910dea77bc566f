"""Shell tests, where a program under cases/ that has no RUN line is checked on every path."""

from pathlib import Path

import lit.formats
import lit.TestRunner


class Format(lit.formats.ShTest):
    def getTestsForPath(self, suite, path, lit_config, config):
        if path[-1].endswith(".test") or path[0] == "cases":
            yield from super().getTestsForPath(suite, path, lit_config, config)

    def execute(self, test, lit_config):
        # lit has resolved the links that give these folders plain names.
        test.suite.source_root = test.config.test_source_root
        test.suite.exec_root = test.config.test_exec_root
        has_commands = b"RUN:" in Path(test.getSourcePath()).read_bytes()
        preamble = [] if has_commands else ['%check-paths "%s"']
        return lit.TestRunner.executeShTest(test, lit_config, True, preamble_commands=preamble)
