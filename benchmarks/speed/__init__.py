"""The measurements of `bin/benchmark`. docs/performance.md has their method and figures."""
