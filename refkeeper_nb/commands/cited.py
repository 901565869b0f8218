"""Asking a Cited installation about its documents."""

from refkeeper_nb.commands.base import Commands, command
from refkeeper_nb.commands.results import count
from refkeeper_nb.commands.results.cited import AnswerResult, PassagesResult


class CitedDocuments(Commands):
    @command
    def cited_search(self, query: str, *, limit: int = 5, timeout: float = 30) -> PassagesResult:
        """Find passages in the documents of your Cited installation.

        It needs CITED_URL and CITED_MCP_TOKEN. No language model is called.

        Args:
            query: What to look for.
            limit: How many passages to show, up to 8.
            timeout: Seconds to wait.

        Examples:
            cited search price of a tune-up
        """
        from refkeeper_nb.integrations import cited

        passages = self._online(lambda client: cited.search(client, query, limit, timeout))
        return PassagesResult(summary=f"{count(len(passages), 'passage')} in Cited.", passages=passages)

    @command
    def cited_ask(self, question: str, *, session: str = "", timeout: float = 30) -> AnswerResult:
        """Have your Cited installation answer from its documents, with numbered passages.

        It needs CITED_URL and CITED_MCP_TOKEN. The installation's own language model writes the answer.

        Args:
            question: What to ask.
            session: A name under which Cited stores the exchange. Without one it stores nothing.
            timeout: Seconds to wait.

        Examples:
            cited ask How much is a tune-up?
        """
        from refkeeper_nb.integrations import cited

        found = self._online(lambda client: cited.ask(client, question, session, timeout))
        answered = f"Cited answered from {count(len(found.citations), 'passage')}."
        summary = answered if found.status == "answered" else "Cited found no answer in its documents."
        return AnswerResult(summary=summary, status=found.status, answer=found.answer, passages=found.citations)
