from tests.report.audits import school

__all__ = ["school"]
