import { Pencil, Users } from "lucide-react";
import { api, http } from "@/api/client";
import type { Member } from "@/api/schema";
import { capitalize } from "@/lib/format";
import { Badge, Button, Empty, FormDialog, ListCard, Page, Row, Time, Titled } from "@/ui";
import { InviteDialog, OpenInvitations } from "./Invitations";
import { RemoveMember } from "./RemoveMember";
import { RoleField, readRole, readTeams, TeamsField } from "./roles";

export default function MembersPage() {
  const members = api.useQuery("get", "/api/v1/members");
  return (
    <Page title="Members" description="Who can sign in to this organization." actions={<InviteDialog />}>
      <ListCard
        query={members}
        label="Members"
        stacks
        rowKey={(member) => member.id}
        empty={<Empty icon={Users} title="No members" />}
        columns={[
          { header: "Name", cell: ({ name, email }) => <Titled detail={email}>{name}</Titled> },
          {
            header: "Role",
            cell: ({ role, sso }) => (
              <Row>
                {capitalize(role)}
                {sso && <Badge>Single sign-on</Badge>}
              </Row>
            ),
          },
          { header: "Teams", cell: ({ teams }) => teams.join(", ") },
          { header: "Joined", secondary: true, cell: ({ joinedAt }) => <Time at={joinedAt} /> },
          { header: "Edit", unlabelled: true, fit: true, cell: (m) => !m.sso && <Edit member={m} /> },
          { header: "Remove", unlabelled: true, fit: true, cell: (m) => <RemoveMember member={m} /> },
        ]}
      />
      <OpenInvitations />
    </Page>
  );
}

const Edit = ({ member: { id, name, role, teams } }: { member: Member }) => (
  <FormDialog
    title={`Edit ${name}`}
    description={
      role !== "viewer" && "With a lower role, their invitations end and their API tokens are lowered to it."
    }
    submitLabel="Save"
    trigger={<Button variant="quiet" size="small" icon={Pencil} aria-label={`Edit ${name}`} />}
    onSubmit={(field) =>
      http.PUT("/api/v1/members/{id}", {
        params: { path: { id } },
        body: { role: readRole(field), teams: readTeams(field) },
      })
    }
  >
    <RoleField role={role} />
    <TeamsField teams={teams} />
  </FormDialog>
);
