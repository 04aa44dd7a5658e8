"""`synie data`: each subcommand is a module with `add_arguments` and `run`."""

COMMANDS = {
    "prepare": "turn a corpus as it is distributed into train, dev and test files",
    "convert": "convert a file or folder from one format to another",
    "split": "divide one labelled file into train, dev and test, by document",
    "check": "report a corpus's sizes, labels and problems",
}
