from tests.test_docs import follow, small_bert  # noqa: F401


def test_the_page_goes_from_an_export_to_a_table(follow, small_bert):  # noqa: F811
    follow("docs/relations.md")
