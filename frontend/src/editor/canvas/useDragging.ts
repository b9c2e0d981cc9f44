/** Dragging tasks and notes about the canvas, and tasks in from the palette. */

import { type NodeChangeset, type OnNodeDrag, useReactFlow } from "@xyflow/react";
import { type DragEvent, useMemo } from "react";
import { parseJson } from "../../api/json";
import { noteId, type PlaybookDocument, taskId } from "../../graph/document";
import type { GraphNode, LinkEdge } from "../../graph/elements";
import { TASK_HEIGHT } from "../../graph/geometry";
import { add } from "../actions";
import { placeTask, type Template } from "../edits/adding";
import { carriedBy, movable, moveToLane } from "../edits/moving";
import { isLinked, offset, patched } from "../edits/tasks";
import { edit, editor, portsNow } from "../store";
import { type Drop, dropAt, laneChange, showDrop, TEMPLATE_MEDIA_TYPE } from "./drops";

/** Adds the moves that keep the lanes, the tasks and the Join of each Split that has moved in place round it. */
function carryBlocks(changes: NodeChangeset<GraphNode>, nodes: GraphNode[]): void {
  const moves = new Map(changes.getByType("position").map((change) => [change.id, change]));
  const splits = nodes
    .filter((node) => node.type === "task")
    .filter((node) => moves.has(node.id) && node.data.task.type === "split");
  const [first] = splits;
  const move = first && moves.get(first.id);
  if (!first || !move?.position) return;
  const by = offset(first.position, move.position);
  const names = carriedBy(
    editor().document,
    splits.map((node) => node.data.task),
  );
  for (const node of nodes.filter((one) => !moves.has(one.id) && belongsTo(one, names))) {
    const position = { x: node.position.x + by.x, y: node.position.y + by.y };
    changes.add({ id: node.id, type: "position", position, dragging: move.dragging });
  }
}

const belongsTo = (node: GraphNode, names: Set<string>): boolean =>
  node.type !== "note" && names.has(node.type === "task" ? node.data.task.name : node.data.lane.split);

export function useDragging() {
  const flow = useReactFlow<GraphNode, LinkEdge>();
  return useMemo(() => {
    let dragging = false;
    /** What else happens if the drag ends now. */
    let onRelease: ((document: PlaybookDocument) => PlaybookDocument) | undefined;

    const onNodeDrag: OnNodeDrag<GraphNode> = (event, node, dragged) => {
      dragging = true;
      onRelease = undefined;
      const { document } = editor();
      const boxes = dragged.filter((one) => one.type === "task");
      const tasks =
        event.shiftKey || node.type !== "task"
          ? []
          : movable(
              document,
              boxes.map((box) => box.data.task),
            );
      const lead = [node, ...boxes].find((one) => one.type === "task" && tasks.includes(one.data.task));
      if (lead?.type !== "task") return showDrop();
      const { name, inside } = lead.data.task;
      const point = { x: lead.position.x + (lead.width ?? 0) / 2, y: lead.position.y + TASK_HEIGHT / 2 };
      if (dragged.length === 1 && !inside && !isLinked(document, name)) {
        const { place, target, hint } = dropAt(point, flow, document);
        if (target) onRelease = (moved) => placeTask(moved, name, place, portsNow());
        return showDrop(target, hint);
      }
      const carried = carriedBy(document, tasks);
      const change = laneChange(
        name,
        point,
        flow.getNodes().filter((one) => !belongsTo(one, carried)),
        document,
      );
      if (change) onRelease = (moved) => moveToLane(moved, tasks, change.lane, portsNow());
      showDrop(change?.target, change?.hint);
    };

    // The document changes once, when the drag ends. The arrow keys end one at each press.
    const onNodesChange = (changes: NodeChangeset<GraphNode>) => {
      carryBlocks(changes, flow.getNodes());
      const ended = changes.getByType("position").filter((change) => change.dragging === false);
      if (!ended.length) return;
      const positions = new Map(ended.map((change) => [change.id, change.position]));
      const place = <T extends object>(item: T, id: string): T =>
        positions.has(id) ? { ...item, position: positions.get(id) } : item;
      const move = (document: PlaybookDocument) =>
        patched(document, {
          tasks: document.tasks.map((task) => place(task, taskId(task.name))),
          notes: document.notes?.map((note, index) => place(note, noteId(index))),
        });
      edit((document) => onRelease?.(move(document)) ?? move(document), {
        burst: dragging ? undefined : "nudge",
      });
      dragging = false;
      onRelease = undefined;
      showDrop();
    };

    const paletteDrop = (event: DragEvent): Drop | undefined => {
      if (!event.dataTransfer.types.includes(TEMPLATE_MEDIA_TYPE)) return undefined;
      event.preventDefault();
      const from = (event.target as Element).closest<HTMLElement>("[data-task]")?.dataset.task;
      const source = editor().document.tasks.find((task) => task.name === from);
      if (source) {
        return {
          place: { from: source.name, port: portsNow()(source)[0] ?? "next" },
          hint: `Add after “${from}”`,
        };
      }
      return dropAt(
        flow.screenToFlowPosition({ x: event.clientX, y: event.clientY }),
        flow,
        editor().document,
      );
    };

    return {
      onNodeDrag,
      onNodesChange,
      onDragOver(event: DragEvent) {
        const drop = paletteDrop(event);
        showDrop(drop?.target, drop?.hint);
      },
      onDragLeave: () => showDrop(),
      onDrop(event: DragEvent) {
        const drop = paletteDrop(event);
        showDrop();
        if (drop) add(parseJson<Template>(event.dataTransfer.getData(TEMPLATE_MEDIA_TYPE)), drop.place);
      },
    };
  }, [flow]);
}
