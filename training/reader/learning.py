"""One pass over the examples. It saves its state as it goes, and takes up from there when it is run again."""

import random
import time
from pathlib import Path

import torch
from tokenizers import Encoding
from torch import Tensor
from torch.nn import functional

from rag_core.models.reader import ReaderText, tokens_in
from training.reader.examples import ReaderExample, Shown
from training.reader.network import NEW_OUTPUTS, Network, NetworkOutput

_QUESTIONS_A_STEP = 8
_RATE, _RATE_OF_NEW_OUTPUTS = 7e-5, 1e-3
_WARMING_UP = 0.05
_STEPS_A_SAVE = 100
_WITHOUT_ITS_ANSWER = 0.2
"""This share of the answering passages are shown a second time, with the answering sentence taken out."""


def train(network: Network, examples: list[ReaderExample], state_file: Path, *, is_second: bool = False) -> None:
    """The second pass draws other wrong passages, and one more of them where the library has no answer."""
    examples = random.Random(0).sample(examples, len(examples))
    steps = len(examples) // _QUESTIONS_A_STEP
    trained = network.trained()
    new = [tensor for name, tensor in trained.items() if name.startswith(NEW_OUTPUTS)]
    old = [tensor for name, tensor in trained.items() if not name.startswith(NEW_OUTPUTS)]
    optimiser = torch.optim.AdamW([{"params": old}, {"params": new}], weight_decay=0, fused=True)
    done, losses, start = 0, [], time.monotonic()
    if state_file.exists():
        done, tensors, of_optimiser = torch.load(state_file)
        network.load_state_dict(tensors, strict=False)
        optimiser.load_state_dict(of_optimiser)
    for step in range(done, steps):
        share = min((step + 1) / (steps * _WARMING_UP), (steps - step) / (steps * (1 - _WARMING_UP)))
        for group, rate in zip(optimiser.param_groups, (_RATE, _RATE_OF_NEW_OUTPUTS), strict=True):
            group["lr"] = rate * share
        batch = examples[step * _QUESTIONS_A_STEP : (step + 1) * _QUESTIONS_A_STEP]
        losses.append(_learn_from([_sampled(example, is_second) for example in batch], network))
        torch.nn.utils.clip_grad_norm_(trained.values(), 1)
        optimiser.step()
        optimiser.zero_grad()
        if (step + 1) % _STEPS_A_SAVE == 0 or step + 1 == steps:
            torch.save((step + 1, trained, optimiser.state_dict()), state_file.with_suffix(".new"))
            state_file.with_suffix(".new").replace(state_file)
            means = " ".join(f"{mean:.3f}" for mean in torch.stack(losses).mean(0))
            print(f"step {step + 1} of {steps}, {time.monotonic() - start:.0f} s, losses {means}", flush=True)
            losses.clear()


def _sampled(example: ReaderExample, is_second: bool) -> ReaderExample:
    """Keeps one passage that answers, and one or two that do not. Those that search ranked high are likelier."""
    chance = random.Random(f"{example.question} again" if is_second else example.question)
    right = [shown for shown in example.shown if shown.answering][:1]
    ranked = [shown for shown in example.shown if not shown.answering]
    draws = {shown: chance.expovariate(1 / (rank + 1) ** 1.5) for rank, shown in enumerate(ranked)}
    wrong = sorted(ranked, key=lambda shown: (not shown.is_needed, draws[shown]))[: 2 if right or is_second else 1]
    if right and right[0].words and len(right[0].passage.sentences) > 2 and chance.random() < _WITHOUT_ITS_ANSWER:
        wrong[1:] = [_without_its_answer(right[0])]
    return ReaderExample(example.question, right + wrong)


def _without_its_answer(shown: Shown) -> Shown:
    text = shown.passage.text
    for n in reversed(shown.answering):
        start, end = shown.passage.sentences[n]
        text = text[: start - 1] + text[end:]
    return Shown(ReaderText(text, ()))


def _learn_from(batch: list[ReaderExample], network: Network) -> Tensor:
    """Adds the batch's gradients, a few questions at a time so that the work stays in the processor's cache."""
    losses = []
    for pair in (batch[n : n + 2] for n in range(0, len(batch), 2)):
        texts = [
            network.tokenizer.encode(example.question, shown.passage.text)
            for example in pair
            for shown in example.shown
        ]
        outputs = iter(zip(texts, network(texts), strict=True))
        loss = torch.stack([_losses(example.shown, [next(outputs) for _ in example.shown]) for example in pair]).sum(0)
        torch.autograd.backward(loss @ torch.tensor([1, 0.3, 0.7, 0.15]) / len(batch))
        losses.append(loss.detach())
    return torch.stack(losses).sum(0) / len(batch)


def _losses(shown: list[Shown], outputs: list[tuple[Encoding, NetworkOutput]]) -> Tensor:
    """Gives the losses for the passage, its subject, the sentence and the words. A fixed zero stands for "none"."""
    zero = torch.zeros(())
    logits = torch.stack([*(output.answers for _, output in outputs), zero])
    passage = -logits.log_softmax(0)[0 if shown[0].answering else -1]
    # Each passage is also judged by itself. Otherwise a wrong one may score high, as long as the right one is higher.
    signs = torch.tensor([-1.0 if one.answering else 1.0 for one in shown])
    passage = 0.7 * passage + 0.5 * functional.softplus(signs * logits[:-1]).sum()
    subject = sentence = words = zero
    for one, (_, output) in zip(shown, outputs, strict=True):
        if one.bears is not None:
            subject = subject + functional.softplus(-output.bears if one.bears else 2 * output.bears)
    first, (text, output) = shown[0], outputs[0]
    places = tokens_in(first.passage.sentences, text)
    if answering := [n for n in first.answering if places[n]]:
        scores = torch.stack([output.tokens[place, 0].mean() if place else zero - 20 for place in places])
        sentence = -scores.log_softmax(0)[answering].logsumexp(0)
        place = places[answering[0]]
        if first.words and (wanted := [n for n in tokens_in([first.words], text)[0] if n in place]):
            starts, ends = output.tokens[place, 1:].log_softmax(0).T
            words = -starts[place.index(wanted[0])] - ends[place.index(wanted[-1])]
    return torch.stack([passage, subject, sentence, words])
