import { findBlocks } from "../../graph/blocks";
import { carriedBy, movable, moveToLane } from "../edits/moving";
import { OneOf } from "../forms/Choices";
import { Frame } from "../forms/Frame";
import { edit, portsNow, selectedTasks, useEditor } from "../store";

const OUTSIDE = -1;

/** What dragging the selected tasks between lanes does, for the keyboard. */
export function LaneChoice() {
  const document = useEditor((state) => state.document);
  const tasks = movable(document, useEditor(selectedTasks));
  const blocks = findBlocks(document);
  const carried = carriedBy(document, tasks);
  const lanes = [...blocks.bySplit.values()].flatMap((block) =>
    carried.has(block.split.name) ? [] : block.lanes,
  );
  if (!tasks.some((task) => lanes.length || task.inside)) return null;
  const [own, another] = new Set(
    tasks.map((task) => {
      const lane = blocks.laneOf.get(task.name);
      return lane ? lanes.indexOf(lane) : (task.inside ?? OUTSIDE);
    }),
  );
  return (
    <Frame path="inside" label="Lane">
      <OneOf
        label="Lane"
        options={[
          [String(OUTSIDE), "Outside any block"],
          ...lanes.map((lane, index): [string, string] => [String(index), `${lane.split}: ${lane.name}`]),
        ]}
        value={another === undefined ? own : undefined}
        placeholder="Several lanes"
        onChange={(index) => edit((latest) => moveToLane(latest, tasks, lanes[Number(index)], portsNow()))}
      />
    </Frame>
  );
}
