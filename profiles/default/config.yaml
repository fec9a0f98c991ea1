# Loaded on every run. These keys override those of --profile.
cores: all
scheduler: greedy # the default starts a solver for every decision
rerun-triggers: [mtime] # code, options and versions are in each entry's key
ignore-incomplete: true # entries are written atomically, so work that outlived its controller is good
nolock: true # only the results folder is locked, so that several studies can run from one folder
