COMMENTS: "Invented values."
DATA:
  - type: formula 4
    wavelength_range: 0.4 2.5
    coefficients: 2.1 0.9 2 0.1 2 0 0 0 1 -0.01 2
  - type: tabulated k
    data: |
        0.3 1e-6
        2.0 0
