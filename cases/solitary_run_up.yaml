# A solitary wave runs up a plane beach without breaking, as in Synolakis' flume (1987). He measured a run-up
# of 0.077 depths, and his law for a liquid without friction gives 0.089.
wavemote: 1
title: Run-up of a solitary wave

parameters:
  depth: 0.3 m
  deep: 40                    # particles over the depth
  dp: depth / deep
  height: 0.019 * depth
  run: 19.85                  # of the beach, for a rise of 1
  toe: 5 * depth
  length: toe + 1.2 * run * depth

domain:
  min: [-4 * dp, -depth]
  max: [length, 0.3 * depth]

time:
  end: 80 * sqrt(depth / 9.81 m/s^2)

sph:
  spacing: dp
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    sea:
      material: water
      box: {min: [0, -depth], max: [length, 0]}
  bodies:
    beach:
      polygon: [[toe, -depth], [length, -depth], [length, 0.2 * depth]]
    paddle:
      box: {min: [-4 * dp, -depth], max: [0, 0.3 * depth]}
      wave_maker: {spectrum: solitary, height: height}

probes:
  offshore: {surface_height: [toe], every: 20 ms}
  shore: {run_up: {from: [toe + 0.8 * run * depth], to: [length]}, every: 20 ms}

snapshots:
  every: 0.5 s
