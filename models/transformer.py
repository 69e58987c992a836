"""The shape of a transformer, and the parameters and arithmetic that follow from it.

Widths, `hidden`, `_dim` and `_rank` count the elements of one token's vector. `vocab` and lengths are in tokens.
"""

import math
from dataclasses import dataclass
from functools import cached_property

from . import Real, larger, select, smaller

HEAD_DIM = 128
HIDDEN_PER_LAYER = 115
"""Width over depth. Most dense models in the catalog lie between 102 (Llama 3 70B) and 130 (Llama 3 405B)."""
FFN_WIDTH = {True: 3.5, False: 4.0}
"""Feed-forward width over hidden, for gated (Llama 3) and plain (GPT-3) layers."""
GROUPED_ATTENTION = 2.25
"""Attention parameters over hidden², with an eighth as many key-value heads as heads."""


@dataclass(frozen=True)
class Transformer:
    layers: Real
    hidden: Real
    ffn_hidden: Real
    ffn_matrices: Real
    """3 for a gated feed-forward layer, 2 for a plain one."""
    heads: Real
    kv_heads: Real
    head_dim: Real
    vocab: Real
    embedding_copies: Real = 2
    """1 where the input and output embeddings are tied."""
    q_rank: Real = 0
    kv_rank: Real = 0
    """Above zero for latent attention."""
    rope_dim: Real = 0
    experts: Real = 0
    top_k: Real = 0
    expert_ffn_hidden: Real = 0
    shared_experts: Real = 0
    moe_share: Real = 0
    """The share of layers that have experts."""
    window: Real = 1
    window_share: Real = 0
    """The share of layers in which a token sees only the `window` before it."""

    @property
    def query_width(self) -> Real:
        return self.heads * (self.head_dim + self.rope_dim)

    @property
    def value_width(self) -> Real:
        return self.heads * self.head_dim

    @property
    def kv_width(self) -> Real:
        """Keys and values of one token, as attention reads them in training."""
        return self.kv_heads * (2 * self.head_dim + self.rope_dim)

    @property
    def cache_width(self) -> Real:
        """The same, as a server stores them."""
        return select(self.kv_rank > 0, self.kv_rank + self.rope_dim, self.kv_width)

    @cached_property
    def projection_parameters(self) -> Real:
        """The matrices that make queries, keys and values, in one layer."""
        query = select(self.q_rank > 0, self.q_rank * (self.hidden + self.query_width), self.hidden * self.query_width)
        latent = self.hidden * (self.kv_rank + self.rope_dim) + 2 * self.kv_rank * self.value_width
        return query + select(self.kv_rank > 0, latent, self.hidden * self.kv_width)

    @cached_property
    def common_ffn_hidden(self) -> Real:
        """The feed-forward width that every token meets, averaged over layers: dense layers and shared experts."""
        return (1 - self.moe_share) * self.ffn_hidden + self.moe_share * self.shared_experts * self.expert_ffn_hidden

    @property
    def attention_parameters(self) -> Real:
        """In one layer."""
        return self.projection_parameters + self.hidden * self.value_width

    @cached_property
    def common_parameters(self) -> Real:
        """What is not a routed expert, in the average layer."""
        ffn = self.ffn_matrices * self.common_ffn_hidden + self.moe_share * self.experts
        return self.attention_parameters + self.hidden * ffn

    @cached_property
    def expert_parameters(self) -> Real:
        """One routed expert, averaged over layers."""
        return self.moe_share * self.ffn_matrices * self.hidden * self.expert_ffn_hidden

    @property
    def embedding_parameters(self) -> Real:
        return self.vocab * self.hidden

    @property
    def parameters(self) -> Real:
        in_layers = self.layers * (self.common_parameters + self.experts * self.expert_parameters)
        return in_layers + self.embedding_copies * self.embedding_parameters

    @cached_property
    def active_parameters(self) -> Real:
        """Those that one token is multiplied by."""
        return self.layers * (self.common_parameters + self.top_k * self.expert_parameters) + self.embedding_parameters

    def trained_share(self, lora_rank: Real) -> Real:
        """Of the parameters; all of them at rank 0. An adapter of rank r on an m × n matrix has r(m + n)."""
        width = select(self.moe_share > 0, self.expert_ffn_hidden, self.hidden)
        return select(lora_rank > 0, smaller(lora_rank * (1 / self.hidden + 1 / larger(width, 1.0)), 1.0), 1.0)

    def reach(self, length: Real) -> Real:
        """The tokens that the last of `length` sees, in the average layer."""
        return length - self.window_share * larger(length - self.window, 0.0)

    def attended(self, length: Real) -> Real:
        """Twice the tokens that the average one of `length` sees: `length` itself, without a window.

        >>> float(Transformer(1, 1, 1, 2, 1, 1, 1, 1, window=100, window_share=1).attended(1000))
        190.0
        """
        return length - self.window_share * larger(length - self.window, 0.0) ** 2 / length

    def training_flops(self, sequence_length: Real, is_frozen: Real = 0.0) -> Real:
        """FLOP a token, without recomputation: 6 · active parameters + 3 · layers · s · (query + value width).

        Attention is causal, so half of its s × s matrix is counted. Frozen weights need no gradient, so 6 becomes 4.

        >>> gpt = Transformer(96, 12288, 49152, 2, 96, 96, 128, 51200)
        >>> round(float(gpt.training_flops(2048)) / 1e12, 2)
        1.06
        """
        attention = self.layers * self.attended(sequence_length) * (self.query_width + self.value_width)
        return (6.0 - 2.0 * is_frozen) * self.active_parameters + 3.0 * attention


@dataclass(frozen=True)
class Shape:
    layers: int
    hidden: int
    ffn_hidden: int
    expert_ffn_hidden: int


def estimate_shape(
    parameters: float | None,
    layers: float | None,
    hidden: float | None,
    ffn_hidden: float | None,
    gated: bool,
    vocab: float,
    experts: float,
    top_k: float,
) -> Shape:
    """Depth and width in the usual proportions, keeping what is given. It needs `parameters`, or depth and width.

    The experts that a token meets are together as wide as a dense layer, unless `ffn_hidden` gives an expert's width.

    >>> estimate_shape(70e9, None, None, None, True, 128000, 0, 1)
    Shape(layers=79, hidden=8192, ffn_hidden=28830, expert_ffn_hidden=28830)
    """
    matrices = 3 if gated else 2

    def layer_size(width: float) -> float:
        ffn = ffn_hidden or FFN_WIDTH[gated] * width / top_k
        return GROUPED_ATTENTION * width**2 + matrices * width * ffn * max(experts, 1)

    def miss(width: int) -> float:
        size = (layers or width / HIDDEN_PER_LAYER) * layer_size(width) + 2 * vocab * width
        return abs(math.log(size / (parameters or size)))

    # Multiples of 8 heads, so that tensor parallelism can split them.
    width = round(hidden or min((128, 256, 512, *range(8 * HEAD_DIM, 512 * HEAD_DIM, 8 * HEAD_DIM)), key=miss))
    in_layers = (parameters or 0) - 2 * vocab * width
    depth = round(layers or max(in_layers / layer_size(width), 1))
    ffn = FFN_WIDTH[gated] * width / top_k
    if parameters and not (layers and hidden):  # the feed-forward width takes up what rounding left over
        ffn = max(ffn + (in_layers / depth - layer_size(width)) / (matrices * width * max(experts, 1)), ffn / 4)
    return Shape(depth, width, round(ffn * top_k), round(ffn))
