// The graph of one list of steps: to edit in the builder, and to watch on a run's page.

import "@xyflow/react/dist/base.css";
import "./graph.css";
import { Background, type NodeChangeset, ReactFlow, ReactFlowProvider, useReactFlow } from "@xyflow/react";
import { Maximize, Minus, Network, Plus, Unlink } from "lucide-react";
import { type KeyboardEvent, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { Button } from "../ui/Button";
import { MIN_ZOOM, READABLE_ZOOM, useCamera } from "./camera";
import { type Area, isLarge, type Link, linksOf, sceneOf } from "./culling";
import { edgeId, edgeOf, nodeOf } from "./elements";
import { Finder } from "./Finder";
import { layOut, type Point } from "./layout";
import { Sketch } from "./Sketch";
import { type FlowNode, StepNode } from "./StepNode";
import { type GraphStep, positionsOf } from "./steps";

export interface Editing {
  connect: (link: Link) => void;
  disconnect: (link: Link) => void;
  /** Stores the steps' positions. With none, the steps go back to the automatic layout. */
  place: (positions?: readonly Point[]) => void;
  remove: (index: number) => void;
  open: (index: number) => void;
  /** Called when Enter is pressed on the step that is already selected. */
  inspect: () => void;
}

interface GraphProps {
  steps: readonly GraphStep[];
  selected: number | undefined;
  onSelect: (index: number | undefined) => void;
  editing?: Editing;
}

const NODE_TYPES = { step: StepNode };
const FEW_STEPS = 12;

export function Graph(props: GraphProps) {
  return (
    <ReactFlowProvider>
      <Flow {...props} />
    </ReactFlowProvider>
  );
}

function Flow({ steps, selected, onSelect, editing }: GraphProps) {
  const frame = useRef<HTMLElement>(null);
  const flow = useReactFlow();
  const camera = useCamera(frame);
  const [area, setArea] = useState<Area>([0, 0, 0, 0]);
  const [dragged, setDragged] = useState<{ index: number; to: Point }>();
  const [chosenLink, setChosenLink] = useState<string>();

  const shape = useMemo(() => JSON.stringify(steps.map(({ parents }) => parents)), [steps]);
  const automatic = useMemo(() => layOut(JSON.parse(shape)), [shape]);
  const positions = useMemo(() => positionsOf(steps, automatic), [steps, automatic]);
  const links = useMemo(() => linksOf(steps), [steps]);
  const scene = useMemo(
    () =>
      isLarge(steps)
        ? sceneOf(positions, links, area, selected)
        : { steps: [...steps.keys()], links, isSketch: false },
    [steps, positions, links, area, selected],
  );
  const allNodes = useMemo(
    () => steps.map((step, index) => nodeOf(step, index, positions[index] as Point, index === selected)),
    [steps, positions, selected],
  );
  const nodes = scene.steps.map((index) => {
    const node = allNodes[index] as FlowNode;
    return index === dragged?.index ? { ...node, position: dragged.to, dragging: true } : node;
  });
  const edges = useMemo(
    () =>
      scene.links.map((link) =>
        edgeOf(link, steps, edgeId(link) === chosenLink, link.includes(selected ?? -1)),
      ),
    [scene, steps, chosenLink, selected],
  );
  const linkToCut = scene.links.find((link) => edgeId(link) === chosenLink);

  const hasMoved = useRef(false);
  const follow = useEffectEvent((isNewShape: boolean) => {
    const at = positions[selected ?? -1];
    if (isNewShape && !hasMoved.current) camera.fit(positions);
    if (at) camera.reveal(at);
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: the view follows these, until it is moved by hand
  useEffect(() => follow(true), [automatic, flow.viewportInitialized]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: as above
  useEffect(() => follow(false), [selected]);

  function onNodesChange(changes: NodeChangeset<FlowNode>) {
    const selections = changes.getByType("select");
    if (selections.length) {
      const id = selections.find((change) => change.selected)?.id;
      onSelect(id === undefined ? undefined : Number(id));
    }
    for (const { id, position, dragging } of changes.getByType("position")) {
      if (!position) continue;
      setDragged(dragging ? { index: Number(id), to: position } : undefined);
      if (!dragging) editing?.place(positions.with(Number(id), position));
    }
  }

  function onKeyDown({ key, target }: KeyboardEvent) {
    // A click on a link focuses the whole graph, so keys are handled there, except those in the toolbar.
    if ((target as HTMLElement).closest(".graph-tools")) return;
    if (key === "Enter" && (target as HTMLElement).dataset.id === String(selected)) editing?.inspect();
    if (key !== "Delete" && key !== "Backspace") return;
    if (linkToCut) editing?.disconnect(linkToCut);
    else if (selected !== undefined) editing?.remove(selected);
  }

  function zoom(move: () => unknown) {
    hasMoved.current = true;
    move();
  }

  function fit(shown: readonly Point[]) {
    hasMoved.current = false;
    camera.fit(shown);
  }

  return (
    <section
      className="graph"
      aria-label="Graph"
      tabIndex={-1}
      data-editable={!!editing}
      data-dense={isLarge(steps) && links.length > 2 * steps.length}
      ref={frame}
      onKeyDown={onKeyDown}
    >
      {scene.isSketch && <Sketch steps={steps} positions={positions} links={links} />}
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        onNodesChange={onNodesChange}
        onEdgesChange={(changes) =>
          setChosenLink(changes.getByType("select").find((change) => change.selected)?.id)
        }
        onConnect={({ source, target }) => editing?.connect([Number(source), Number(target)])}
        onNodeDoubleClick={(_, node) => editing?.open(Number(node.id))}
        onMoveStart={(event) => {
          if (event) hasMoved.current = true;
        }}
        onViewportChange={(viewport) => {
          const next = camera.areaOf(viewport);
          setArea((old) => (old.join() === next.join() ? old : next));
        }}
        onPaneClick={({ clientX: x, clientY: y }) => {
          const at = flow.screenToFlowPosition({ x, y });
          if (scene.isSketch) zoom(() => flow.setCenter(at.x, at.y, { zoom: READABLE_ZOOM }));
        }}
        nodesDraggable={!!editing}
        nodesConnectable={!!editing}
        edgesFocusable={false}
        selectNodesOnDrag={false}
        deleteKeyCode={null}
        selectionKeyCode={null}
        multiSelectionKeyCode={null}
        panActivationKeyCode={null}
        zoomOnDoubleClick={false}
        connectionRadius={48}
        minZoom={MIN_ZOOM}
        maxZoom={1.5}
        onlyRenderVisibleElements={isLarge(steps)}
      >
        {!isLarge(steps) && <Background gap={20} />}
      </ReactFlow>
      <div className="graph-tools">
        <Button icon={Plus} label="Zoom in" onClick={() => zoom(flow.zoomIn)} />
        <Button icon={Minus} label="Zoom out" onClick={() => zoom(flow.zoomOut)} />
        <Button icon={Maximize} label="Fit to view" onClick={() => fit(positions)} />
        {editing && (
          <Button
            icon={Network}
            label="Lay out automatically"
            onClick={() => {
              editing.place();
              fit(automatic);
            }}
          />
        )}
        {editing && linkToCut && (
          <Button icon={Unlink} onClick={() => editing.disconnect(linkToCut)}>
            Disconnect
          </Button>
        )}
        {steps.length > FEW_STEPS && <Finder steps={steps} onFind={onSelect} />}
      </div>
    </section>
  );
}
