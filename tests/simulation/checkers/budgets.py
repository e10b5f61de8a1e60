"""A run and its descendants never spend past their cap. Each call is charged once, before it is sent."""

from collections import Counter


def check(history):
    spent, owed = Counter(), Counter()
    for commit, run_id, tokens in history.bill:
        payer = history.payer_of(run_id)
        spent[payer.run_id] += tokens
        bill, cap = spent[payer.run_id], history.cap_at(payer, commit)
        if bill > cap:
            yield f"{payer.run_id} spent {bill} tokens by commit {commit}, past its cap of {cap}"
        if bill > (charged := _charged(history, payer.run_id, commit)):
            yield f"{payer.run_id} spent {bill} tokens by commit {commit}, with only {charged} charged"
    for _, run_id, tokens in history.owed:
        owed[history.payer_of(run_id).run_id] += tokens
    for run_id in dict.fromkeys(entry.run_id for entry in history.charges):
        if (charged := _charged(history, run_id, history.now)) > owed[run_id]:
            yield f"{run_id} was charged {charged} tokens, and owes at most {owed[run_id]}"


def _charged(history, run_id, commit):
    totals = [each.tokens for each in history.charges if each.run_id == run_id and each.commit <= commit]
    return totals[-1] if totals else 0
