site_name: synie
site_dir: build/site
strict: true
use_directory_urls: false
theme: { name: readthedocs, highlightjs: false, navigation_depth: 2 }
exclude_docs: examples/
validation: { omitted_files: warn, anchors: warn, unrecognized_links: warn }
nav:
  - index.md
  - glossary.md
  - Tutorials: [tutorial.md, tutorial-training.md, tutorial-study.md]
  - How to:
      - events.md
      - prediction.md
      - large-jobs.md
      - documents.md
      - tables.md
      - correcting.md
      - relations.md
      - coreference.md
      - viewing-and-serving.md
      - data.md
      - trees.md
      - training.md
      - studies.md
      - extending.md
      - from-allennlp.md
  - Reference: [en.md, en-data.md, en-fast.md, en-dm.md, archives.md, configuration.md, python.md, formats.md, classification-data.md, scoring.md]
  - Explanations: [models.md, one-pass.md, architecture.md, results.md, performance.md]
