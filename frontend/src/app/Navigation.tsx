import { Menu, Tooltip, UnstyledButton, useMantineColorScheme } from "@mantine/core";
import {
  type Icon,
  IconActivity,
  IconApi,
  IconArrowsJoin,
  IconBolt,
  IconChartBar,
  IconLogout,
  IconPlug,
  IconSettings,
  IconSitemap,
  IconUserCheck,
  IconUserCircle,
} from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { NavLink } from "react-router";
import { listApprovals, signOut } from "../api/generated";
import { useCan } from "../api/session";
import { notifyError } from "../ui/notify";
import classes from "./Shell.module.css";

const PAGES: [to: string, label: string, icon: Icon][] = [
  ["/playbooks", "Playbooks", IconSitemap],
  ["/runs", "Runs", IconActivity],
  ["/overview", "Overview", IconChartBar],
  ["/approvals", "Approvals", IconUserCheck],
  ["/triggers", "Triggers", IconBolt],
  ["/correlations", "Correlations", IconArrowsJoin],
  ["/connections", "Connections", IconPlug],
  ["/settings", "Settings", IconSettings],
];

export function Navigation({ slim, username }: { slim: boolean; username: string }) {
  return (
    <nav className={classes.navigation} data-slim={slim || undefined} aria-label="Main">
      <div className={classes.brand}>
        <img src={`${import.meta.env.BASE_URL}icon.svg`} alt="" width={24} height={24} />
        <span>Anabranch</span>
      </div>
      {PAGES.map(([to, label, PageIcon]) => (
        <Tooltip key={to} label={label} position="right" disabled={!slim}>
          <NavLink to={to} className={classes.link}>
            <PageIcon size={18} />
            <span>{label}</span>
            {to === "/approvals" && <PendingApprovals />}
          </NavLink>
        </Tooltip>
      ))}
      <UserMenu username={username} />
    </nav>
  );
}

/** How many approvals wait for this user. */
function PendingApprovals() {
  const { data } = useQuery({
    queryKey: ["approvals", "pending count"],
    queryFn: () => listApprovals({ status: "pending", mine: true, limit: 9 }),
    enabled: useCan("operator"),
    refetchInterval: 30_000,
  });
  if (!data?.results.length) return null;
  return (
    <b className={classes.count} title="Waiting for your answer">
      {data.results.length}
      {data.next && "+"}
    </b>
  );
}

function UserMenu({ username }: { username: string }) {
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  // A full load, so that nothing of this user's stays in memory.
  const leave = () => signOut().then(() => location.assign("/login"), notifyError);
  return (
    <Menu position="right-end" width={200}>
      <Menu.Target>
        <UnstyledButton className={classes.link} mt="auto" aria-label={`Account of ${username}`}>
          <IconUserCircle size={18} />
          <span>{username}</span>
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>Theme</Menu.Label>
        <Menu.RadioGroup
          value={colorScheme}
          onChange={(value) => setColorScheme(value as typeof colorScheme)}
        >
          <Menu.RadioItem value="auto">Same as the system</Menu.RadioItem>
          <Menu.RadioItem value="light">Light</Menu.RadioItem>
          <Menu.RadioItem value="dark">Dark</Menu.RadioItem>
        </Menu.RadioGroup>
        <Menu.Divider />
        <Menu.Item component="a" href="/api/docs/" leftSection={<IconApi size={16} />}>
          API reference
        </Menu.Item>
        <Menu.Item leftSection={<IconLogout size={16} />} onClick={leave}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
