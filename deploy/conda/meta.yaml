# Build with: conda build --channel conda-forge --channel bioconda deploy/conda
package:
  name: cnscape
  version: "0.2.0"

source:
  git_url: ../..

build:
  number: 0
  noarch: python
  script: python -m pip install . --no-deps --no-build-isolation
  entry_points:
    - cnscape = cnscape.cli.main:main

requirements:
  host:
    - python >=3.14
    - pip
    - hatchling
  run:
    - python >=3.14
    - biopython >=1.88
    - charset-normalizer >=3.5
    - jinja2 >=3.1
    - matplotlib-base >=3.11
    - numba >=0.65
    - numpy >=2.4
    - openpyxl >=3.1
    - pandas >=3.0
    - pypdfium2 >=5.6
    - pysam >=0.24
    - reportlab >=5.0
    - scipy >=1.18
    - tqdm >=4.70
    - xopen >=2.1

test:
  commands:
    - cnscape simulate --tumours 40 -o simulated
    - cnscape run simulated/cohort.seg --build hg19 -o results
    - grep -q EGFR results/regions.tsv

about:
  summary: Recurrent copy-number changes in tumour cohorts
  license: MIT
  license_file: LICENSE
