import { ColorSwatch, Group } from "@mantine/core";
import { IconX } from "@tabler/icons-react";
import { findBlocks, laneColor, laneNames, MAX_LANES } from "../../graph/blocks";
import type { Task } from "../../graph/document";
import { IconButton } from "../../ui/IconButton";
import { addLane, renameLane } from "../edits/blocks";
import { Refused } from "../edits/tasks";
import { CommitInput } from "../forms/CommitInput";
import { Frame } from "../forms/Frame";
import { AddButton } from "../forms/TextButtons";
import { edit } from "../store";

export function LanesForm({ task }: { task: Task }) {
  const lanes = laneNames(task);
  const rename = (old: string, name: string) =>
    edit((document) => {
      if (lanes.includes(name)) throw new Refused(`There is a lane called “${name}” already.`);
      return renameLane(document, task, old, name);
    });
  const remove = (index: number) =>
    edit((document) => {
      const lane = findBlocks(document).bySplit.get(task.name)?.lanes[index];
      if (!lane || lane.tasks.length) throw new Refused("Drag this lane's tasks out, or delete them, first.");
      return renameLane(document, task, lane.name);
    });
  return (
    <Frame
      path="config.lanes"
      label="Lanes"
      help={`Up to ${MAX_LANES}, which run side by side. Drag tasks in and out on the canvas.`}
    >
      {lanes.map((lane, index) => (
        <Group key={laneColor(index)} gap={6} wrap="nowrap">
          <ColorSwatch color={laneColor(index)} size={12} withShadow={false} />
          <CommitInput
            flex={1}
            aria-label={`Name of lane ${index + 1}`}
            value={lane}
            onCommit={(name) => rename(lane, name)}
          />
          <IconButton
            label={`Remove ${lane}`}
            icon={IconX}
            size={22}
            disabled={lanes.length < 2}
            onClick={() => remove(index)}
          />
        </Group>
      ))}
      <AddButton
        label="Add a lane"
        disabled={lanes.length >= MAX_LANES}
        onClick={() => edit((document) => addLane(document, task))}
      />
    </Frame>
  );
}
