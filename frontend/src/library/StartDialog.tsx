import { Modal } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { startRun } from "../api/generated";
import { versionQuery } from "../api/playbooks";
import { RunDialog } from "../editor/trying/RunDialog";
import { Pending } from "../ui/Pending";

interface Props {
  playbook: string;
  name: string;
  version: number;
  onClose(): void;
}

/** Asks for the input of a run of the published version, then opens the run. */
export function StartDialog({ playbook, name, version, onClose }: Props) {
  const navigate = useNavigate();
  const title = `Run “${name}”`;
  const query = useQuery(versionQuery(playbook, version));
  const data = query.data;
  if (!data) {
    return (
      <Modal opened title={title} onClose={onClose}>
        <Pending query={query} />
      </Modal>
    );
  }
  const start = async (input: unknown) => navigate(`/runs/${(await startRun(playbook, { input })).id}`);
  return (
    <RunDialog
      inputs={data.inputs}
      sampleInput={data.sampleInput}
      title={title}
      onRun={start}
      onClose={onClose}
    />
  );
}
