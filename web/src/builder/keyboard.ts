// Moves the keyboard between the canvas and the inspector, which a long list of steps would keep far apart.

const focus = (selector: string) =>
  document.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });

export const focusInspector = () => focus(".panel-body :is(input, select)");

/** With no index, or if that step is not drawn, the graph itself. */
export function focusStep(index?: number): void {
  focus(".graph");
  focus(`.react-flow__node[data-id="${index}"]`);
}
