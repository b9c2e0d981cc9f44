import { BaseEdge, type EdgeProps, getBezierPath, getSmoothStepPath, Position } from "@xyflow/react";
import type { CSSProperties, ReactNode } from "react";
import { formatCount } from "../ui/format";
import { portOf } from "./document";
import type { LinkEdge } from "./elements";
import { useMarks } from "./marks";

const curve = (sourceX: number, sourceY: number, targetX: number, targetY: number) =>
  getBezierPath({ sourceX, sourceY, targetX, targetY })[0];

function route(edge: EdgeProps<LinkEdge>): [path: string, labelX: number, labelY: number, ...number[]] {
  const { sourceX, sourceY, targetX, targetY, sourcePosition, targetPosition, data } = edge;
  if (data?.via) {
    const [across, down, height] = data.via;
    const [x, top] = [sourceX + across, sourceY + down];
    const path = `${curve(sourceX, sourceY, x, top)} ${curve(x, top + height, targetX, targetY)}`;
    return [path, x, top];
  }
  const ends = { sourceX, sourceY, targetX, targetY, sourcePosition, targetPosition };
  const straightDown = sourcePosition === Position.Bottom && targetY > sourceY;
  return straightDown ? getBezierPath(ends) : getSmoothStepPath({ ...ends, borderRadius: 12, offset: 12 });
}

/** `tools` draws buttons at the middle of the link. */
export function LinkLine(edge: EdgeProps<LinkEdge> & { tools?: (x: number, y: number) => ReactNode }) {
  const { id, data, targetX, targetY, tools } = edge;
  const index = data?.index ?? -1;
  const { count, highlighted, change } = useMarks((marks) => ({
    count: marks.linkCounts?.[index],
    highlighted: marks.highlightedLinks?.has(index) || marks.dropTarget === id,
    change: marks.changes?.get(id),
  }));
  const [path, x, y] = route(edge);
  return (
    <g
      className="link"
      data-port={data && portOf(data.link)}
      data-highlighted={highlighted || undefined}
      data-change={change}
      style={{ "--lane": data?.color } as CSSProperties}
    >
      <BaseEdge path={path} interactionWidth={24} />
      <path className="link-arrow" d={`M${targetX - 4},${targetY - 1} h8 l-4,7 z`} />
      {(count || change) && (
        <text className="link-count" x={x + 7} y={y + 2}>
          {change ?? formatCount(count ?? 0)}
        </text>
      )}
      {tools?.(x, y)}
    </g>
  );
}
