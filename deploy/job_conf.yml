# Galaxy job configuration for cnscape on Slurm. Merge it into your own; docs/galaxy.md explains it.
runners:
  local:
    load: galaxy.jobs.runners.local:LocalJobRunner
    workers: 2
  sbatch:
    load: galaxy.jobs.runners.cli:ShellJobRunner

execution:
  default: local
  environments:
    local:
      runner: local
    cnscape_small: &slurm
      runner: sbatch
      shell_plugin: LocalShell
      job_plugin: Slurm
      job_ncpus: 1
      job_--mem: 4G
      metadata_strategy: directory
      env:
        # One directory that every node can write to, so that code is compiled and fonts are listed only once.
        - {name: NUMBA_CACHE_DIR, value: /srv/galaxy/cache/cnscape/numba}
        - {name: MPLCONFIGDIR, value: /srv/galaxy/cache/cnscape/matplotlib}
        - {name: PYTHONPYCACHEPREFIX, value: /srv/galaxy/cache/cnscape/python}
    cnscape_large:
      <<: *slurm
      job_--mem: 8G
    cnscape_parallel:
      <<: *slurm
      job_ncpus: 2
      job_--mem: 8G

tools:
  - {class: local, environment: local}
  - {id: cnscape_run, environment: cnscape_parallel}
  - {id: cnscape_baseline, environment: cnscape_small}
  - {id: cnscape_scan, environment: cnscape_small}
  - {id: cnscape_call, environment: cnscape_large}
  - {id: cnscape_annotate, environment: cnscape_large}
  - {id: cnscape_project, environment: cnscape_large}
  - {id: cnscape_import, environment: cnscape_parallel}
  - {id: cnscape_segment, environment: cnscape_parallel}
  - {id: cnscape_qc, environment: cnscape_parallel}
  - {id: cnscape_scores, environment: cnscape_large}
  - {id: cnscape_classify, environment: cnscape_parallel}
  - {id: cnscape_cluster, environment: cnscape_parallel}
  - {id: cnscape_gsea, environment: cnscape_parallel}
  - {id: cnscape_compare, environment: cnscape_large}
  - {id: cnscape_survival, environment: cnscape_large}
  - {id: cnscape_oncoprint, environment: cnscape_large}
  - {id: cnscape_plot, environment: cnscape_small}
  - {id: cnscape_report, environment: cnscape_large}
  - {id: cnscape_export, environment: cnscape_large}
  - {id: cnscape_simulate, environment: cnscape_small}
  - {id: cnscape_reference, environment: local}  # It downloads, which cluster nodes often cannot.
