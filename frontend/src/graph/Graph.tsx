/** The canvas that the editor and the read-only `Canvas` share. */

import "@xyflow/react/dist/base.css";
import "./graph.css";
import {
  type EdgeChange,
  type NodeChange,
  type NodeChangeset,
  type NodeProps,
  ReactFlow,
  type ReactFlowProps,
  useViewportStore,
} from "@xyflow/react";
import { useLayoutEffect, useMemo, useState } from "react";
import type { PlaybookDocument } from "./document";
import { buildElements, type GraphNode, type LinkEdge, type NoteNode, reuse } from "./elements";
import { LaneFrame } from "./LaneFrame";
import { LinkLine } from "./LinkLine";
import { createMarks, type Marks, MarksContext } from "./marks";
import type { KnownPorts } from "./ports";
import { TaskBox } from "./TaskBox";
import type { TaskTypes } from "./taskTypes";
import { ViewControls } from "./ViewControls";
import { MIN_ZOOM } from "./view";

const NoteText = ({ data }: NodeProps<NoteNode>) => <div className="note">{data.note.text}</div>;

export const NODE_TYPES = { task: TaskBox, lane: LaneFrame, note: NoteText };
const EDGE_TYPES = { link: LinkLine };
const LARGE = 60;
const FAR_ZOOM = 0.35;

interface Props extends ReactFlowProps<GraphNode, LinkEdge> {
  document: PlaybookDocument;
  types: TaskTypes;
  ports?: KnownPorts;
  marks: Marks;
  /** The ids of the selected tasks, notes and links. */
  selection: ReadonlySet<string>;
  onSelected: (changes: { id: string; selected: boolean }[]) => void;
}

/** Needs a `ReactFlowProvider` round it, and a position for each task. */
export function Graph({ document, types, ports, marks, selection, onSelected, children, ...flow }: Props) {
  const [store] = useState(() => createMarks(marks));
  useLayoutEffect(() => store.setState(marks, true), [store, marks]);

  const built = useMemo(() => buildElements(document, types, ports), [document, types, ports]);
  const [shown, setShown] = useState<typeof built & { built?: typeof built; selection?: typeof selection }>(
    built,
  );
  if (shown.built !== built || shown.selection !== selection) {
    const dragged = shown.built === built ? shown.nodes : built.nodes;
    const nodes = reuse(shown.nodes, dragged, selection);
    setShown({ built, selection, nodes, edges: reuse(shown.edges, built.edges, selection) });
  }

  const onEdgesChange = (changes: Iterable<EdgeChange<LinkEdge> | NodeChange<GraphNode>>) => {
    const selections = [...changes].filter((change) => change.type === "select");
    if (selections.length) onSelected(selections);
  };
  const onNodesChange = (changes: NodeChangeset<GraphNode>) => {
    onEdgesChange(changes);
    // It may add changes of its own.
    flow.onNodesChange?.(changes);
    if (changes.toArray().some((change) => change.type === "position" || "resizing" in change)) {
      setShown((old) => ({ ...old, nodes: changes.applyTo(old.nodes) }));
    }
  };

  const far = useViewportStore(({ transform }) => transform[2] < FAR_ZOOM);
  return (
    <MarksContext value={store}>
      <ReactFlow
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        minZoom={MIN_ZOOM}
        maxZoom={2}
        panOnScroll
        zoomOnDoubleClick={false}
        deleteKeyCode={null}
        onlyRenderVisibleElements={document.tasks.length > LARGE}
        proOptions={{ hideAttribution: true }}
        aria-label="Canvas"
        data-far={far || undefined}
        {...flow}
        {...{ nodes: shown.nodes, edges: shown.edges, onNodesChange, onEdgesChange }}
      >
        <ViewControls startWithMinimap={document.tasks.length > 12} />
        {children}
      </ReactFlow>
    </MarksContext>
  );
}
