"""The method itself. To see how it works, read in this order.

- `estimators` and `base`: fit and predict.
- `distances` and `scaling`: how far apart two rows are. `learning` fits that from the response.
- `ties`: what happens when distances or votes tie.
- `weighting` and `voting`: how neighbours become a prediction.
- `memory`, `search` and `measuring`: how the neighbours are found, and why none is missed.
- `every_k`: all values of k from one search.

The rest checks what users pass in (`inputs`, `responses`, `options`), lists single `rows`, or is
there only for speed. `planning` picks a quick method from `trees` or `screens`, and each returns a
`shortlist`. The screens are built from `scores`, `boxes`, `lowest` and `hits`, and `threads` shares
out the work.
"""
