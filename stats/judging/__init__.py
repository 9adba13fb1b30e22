"""From the tables of each audit to its findings. It loads no estimator, so `placebias check` starts quickly."""
