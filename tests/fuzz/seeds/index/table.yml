REFERENCES: "Invented values."
DATA:
  - type: tabulated nk
    data: |
        0.45 2.48 0.22
        0.55 2.17 7.2e-2
        0.70 2.04 0.035
