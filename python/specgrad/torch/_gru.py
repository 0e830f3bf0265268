"""GRU layers whose candidate state takes any activation."""

from collections.abc import Sequence
from typing import overload

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from specgrad._catalogue import ordered_parameters
from specgrad.torch import _autocast as autocast
from specgrad.torch._activation_ops import gru_cell
from specgrad.torch._gru_ops import sweep

_linear = nn.functional.linear


class GRUCell(nn.GRUCell):
    """torch.nn.GRUCell, with `activation` in place of tanh."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: torch.device | str | None = None,
        dtype: torch.dtype | None = None,
        *,
        activation: str = "tanh",
    ) -> None:
        ordered_parameters(activation, {})  # refuses an unknown name
        super().__init__(input_size, hidden_size, bias, device, dtype)
        self.activation = activation

    def extra_repr(self) -> str:
        return f"{super().extra_repr()}, activation={self.activation!r}"

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        if input.ndim not in (1, 2):
            raise ValueError(f"input: must have 1 or 2 dimensions, not {input.ndim}")
        shape = (*input.shape[:-1], self.hidden_size)
        if hx is None:
            hx = input.new_zeros(shape)
        elif hx.shape != shape:
            raise RuntimeError(f"Expected hidden size {shape}, got {tuple(hx.shape)}")
        input_gates = _linear(input, self.weight_ih, self.bias_ih)
        hidden_gates = _linear(hx, self.weight_hh, self.bias_hh)
        h_next: Tensor = gru_cell(input_gates, hidden_gates, autocast.for_gru(hx), self.activation)
        return h_next


# Not torch.nn.GRU, whose subclasses torch.compile refuses to trace.
class GRU(nn.RNNBase):
    """torch.nn.GRU, with `activation` in place of tanh."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        device: torch.device | str | None = None,
        dtype: torch.dtype | None = None,
        *,
        activation: str = "tanh",
    ) -> None:
        ordered_parameters(activation, {})  # refuses an unknown name
        layout = (input_size, hidden_size, num_layers, bias, batch_first, dropout, bidirectional)
        super().__init__("GRU", *layout, device=device, dtype=dtype)
        self.activation = activation

    def extra_repr(self) -> str:
        return f"{super().extra_repr()}, activation={self.activation!r}"

    @overload
    def forward(self, input: Tensor, hx: Tensor | None = None) -> tuple[Tensor, Tensor]: ...

    @overload
    def forward(
        self, input: PackedSequence, hx: Tensor | None = None
    ) -> tuple[PackedSequence, Tensor]: ...

    def forward(
        self, input: Tensor | PackedSequence, hx: Tensor | None = None
    ) -> tuple[Tensor | PackedSequence, Tensor]:
        if isinstance(input, PackedSequence):
            hx = self._first_state(input.data, hx, input.batch_sizes)
            hx = self.permute_hidden(hx, input.sorted_indices)
            rows, h_n = self._layers(input.data, input.batch_sizes.tolist(), hx)
            return input._replace(data=rows), self.permute_hidden(h_n, input.unsorted_indices)

        if input.ndim not in (2, 3):
            raise ValueError(f"input: must have 2 or 3 dimensions, not {input.ndim}")
        if input.ndim == 2:
            axis = 0 if self.batch_first else 1
            output, h_n = self._batch(input.unsqueeze(axis), hx if hx is None else hx.unsqueeze(1))
            return output.squeeze(axis), h_n.squeeze(1)
        return self._batch(input, hx)

    def _first_state(self, input: Tensor, hx: Tensor | None, batch_sizes: Tensor | None) -> Tensor:
        if hx is None:
            hx = input.new_zeros(self.get_expected_hidden_size(input, batch_sizes))
        self.check_forward_args(input, hx, batch_sizes)
        return autocast.for_gru(hx)

    def _batch(self, input: Tensor, hx: Tensor | None) -> tuple[Tensor, Tensor]:
        hx = self._first_state(input, hx, None)
        steps = input.transpose(0, 1) if self.batch_first else input
        length, batch = steps.shape[:2]
        if length == 0:
            raise RuntimeError("Expected sequence length to be larger than 0 in RNN")
        rows, h_n = self._layers(steps.flatten(0, 1), [], hx)
        output = rows.unflatten(0, (length, batch))
        return output.transpose(0, 1) if self.batch_first else output, h_n

    def _layers(self, rows: Tensor, sizes: Sequence[int], hx: Tensor) -> tuple[Tensor, Tensor]:
        """`rows` and `sizes` are as `sweep` takes them."""
        last_states: list[Tensor] = []
        for layer in range(self.num_layers):
            if layer > 0:
                rows = nn.functional.dropout(rows, self.dropout, self.training)
            outputs = []
            for reverse in (False, True) if self.bidirectional else (False,):
                output, h = self._sweep(rows, sizes, hx[len(last_states)], layer, reverse)
                outputs.append(output)
                last_states.append(h)
            rows = torch.cat(outputs, 1) if self.bidirectional else outputs[0]
        return rows, torch.stack(last_states)

    def _sweep(
        self, rows: Tensor, sizes: Sequence[int], h: Tensor, layer: int, reverse: bool
    ) -> tuple[Tensor, Tensor]:
        suffix = f"l{layer}_reverse" if reverse else f"l{layer}"
        weight_ih, weight_hh = (getattr(self, f"weight_{to}_{suffix}") for to in ("ih", "hh"))
        bias_ih, bias_hh = (getattr(self, f"bias_{to}_{suffix}", None) for to in ("ih", "hh"))
        input_gates = _linear(rows, weight_ih, bias_ih)
        if autocast.is_on(h):
            h = h.to(torch.promote_types(h.dtype, input_gates.dtype))
            weight_hh = weight_hh.to(h.dtype)
        return sweep(input_gates, h, weight_hh, bias_hh, sizes, reverse, self.activation)
