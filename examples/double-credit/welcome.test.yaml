#   stepwell test welcome.test.yaml     # passes
#   stepwell drill welcome.test.yaml    # fails: a crash credits the customer twice
description: A new customer gets 100 points
pipeline: welcome.yaml
plugins: [points.py]
input: { customer: ada }
mocks: { open: real, credit: real }
repeatable: [open]
expect:
  output: { balance: 100 }
