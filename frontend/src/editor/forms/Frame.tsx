import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import type { Problem } from "../../api/generated";
import { onlySelected, useEditor } from "../store";
import classes from "./forms.module.css";

/** The problems of the selected task, or else of the playbook, at a setting or below it. */
export function useProblems(path: string): Problem[] {
  return useEditor(
    useShallow((state) => {
      const task = onlySelected(state);
      const here = ({ field }: Problem) => field === path || !!field?.startsWith(`${path}.`);
      const owner = path.startsWith("inputs") ? null : (task?.name ?? null);
      return (
        state.check?.problems.filter((problem) => (problem.task ?? null) === owner && here(problem)) ?? []
      );
    }),
  );
}

interface Props {
  /** Such as `config.condition.count`, as in a problem. */
  path: string;
  label: string;
  help?: ReactNode;
  action?: ReactNode;
  /** Its parts are settings with frames of their own, which show their own problems. */
  nested?: boolean;
  /** The control has a label of its own. */
  bare?: boolean;
  children: ReactNode;
}

/** A setting's label, help and problems, round its control. */
export function Frame({ path, label, help, action, nested, bare, children }: Props) {
  const problems = useProblems(path).filter((problem) => !nested || problem.field === path);
  return (
    <div className={classes.field} data-field={path}>
      {!bare && (
        <div className={classes.label}>
          <span>{label}</span>
          {action}
        </div>
      )}
      {children}
      {problems.map(({ message, severity, field }) => (
        <p key={`${field} ${message}`} className={classes.message} data-severity={severity}>
          {message}
        </p>
      ))}
      {help && <p className={classes.help}>{help}</p>}
    </div>
  );
}
