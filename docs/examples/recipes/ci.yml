# A GitHub Actions job. It expects a copy of tokenwindow, such as a submodule, in vendor/tokenwindow.
name: tokenwindow
on: [push, pull_request]
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install ./vendor/tokenwindow
      - run: tokenwindow fetch
      # Name each encoding that you ship. With --strict, a missing vocabulary then fails the job,
      # whether it is your port that lacks it or tokenwindow.
      - run: >-
          tokenwindow check --strict --profile tokenizer --encoding gpt2 --encoding cl100k_base
          --junit report.xml -- python adapter.py
