"""Dependency trees for records that lack them: from a CoNLL-U file, or by head rules from their brackets."""

from synie.data.trees.attachment import HEAD_RULES, attach_trees

__all__ = ["HEAD_RULES", "attach_trees"]
