# Jupyter Book 1. docs/publishing.md explains how to write, build and publish.
title: Seeing Collinearity
author: the stewart-widgets contributors
copyright: "2027"
only_build_toc_files: true

# The one place for the repository's address (https://github.com/OWNER/NAME).
# Setting it adds a source link to every page and a Binder link to every chapter.
repository:
  url: ""
  branch: main

execute:
  execute_notebooks: inline  # keeps the kernel alive for {eval} in the prose
  run_in_temp: true  # a downloaded chapter has no files beside it either
  stderr_output: warn
  timeout: 300

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath, substitution]

html:
  extra_footer: The text is licensed under CC BY 4.0 and the code under BSD-3-Clause.

bibtex_bibfiles: [references.bib]

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.autosummary
    - sphinx.ext.napoleon
    - sphinx_exercise
    - sphinx_proof
    - sphinx-mathjax-offline
  local_extensions:
    stewart_book: book/_ext
  recursive_update: true
  config:
    language: en
    project: Seeing Collinearity
    html_scaled_image_link: false
    myst_heading_anchors: 3
    autodoc_member_order: bysource
    autodoc_typehints: none
    autosummary_generate: false
    napoleon_custom_sections: [[Attributes, params_style], [Methods, params_style]]
    napoleon_google_docstring: false
    napoleon_preprocess_types: true
    napoleon_use_param: false  # or parameters described together each repeat the description
    napoleon_use_rtype: false
    bibtex_reference_style: author_year_round
    bibtex_default_style: surname_first
    nb_eval_name_regex: ".+"
    nb_execution_show_tb: true
    nb_merge_streams: true
    # A static page has no widget manager: use each widget's own HTML instead.
    nb_ipywidgets_js: {}
    nb_mime_priority_overrides:
      - ["*", application/vnd.jupyter.widget-view+json, null]
    html_context:
      default_mode: auto
    html_theme_options:
      navbar_persistent: []  # a second search box, in a bar of its own
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
