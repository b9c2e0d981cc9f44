import { Button } from "@mantine/core";
import { IconChevronDown, IconChevronRight } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";

/** The fields of a dialog that few need. They start unfolded if any is `inUse`. */
export function Folded({ label, inUse, children }: { label: string; inUse: boolean; children: ReactNode }) {
  const [open, setOpen] = useState(inUse);
  const Chevron = open ? IconChevronDown : IconChevronRight;
  return (
    <>
      <Button
        variant="transparent"
        px={0}
        w="fit-content"
        leftSection={<Chevron size={14} />}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        {label}
      </Button>
      {open && children}
    </>
  );
}
