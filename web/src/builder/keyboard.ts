// Moves keyboard focus between the canvas and the inspector, which many steps would put many tabs apart.

const focus = (selector: string) =>
  document.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });

export const focusInspector = () => focus(".panel-body :is(input, select)");

/** Focuses a step, or the graph itself if no index is given or that step is not drawn. */
export function focusStep(index?: number): void {
  focus(".graph");
  focus(`.react-flow__node[data-id="${index}"]`);
}
