"""Batch jobs that end at once and need no Docker.

Nothing is run: a job acts out its command. `echo WORDS` goes to its log, `exit N` ends it with that
code, `sleep` keeps it RUNNING and `queue` RUNNABLE; MISHAPS has the other endings.
Steps are joined by `;`, also after `sh -c`.
"""

import re
import time

from moto.core.config import default_user_config

from .corrections import corrects, store
from .fix_batch import backend
from .sources import assumed, sdk

LOG_GROUP = "/aws/batch/job"
STAYS = {"sleep": "RUNNING", "queue": "RUNNABLE"}
MISHAPS = {
    "unpullable": {"status": "FAILED", "attempts": [{"statusReason": "CannotPullContainerError: not found", "container": {}}]},
    "hog": {"status": "FAILED", "attempts": [{"container": {"exitCode": 137, "reason": "OutOfMemoryError: Container killed"}}]},
    "oversized": {"status": "RUNNABLE", "attempts": [], "statusReason": "MISCONFIGURATION:JOB_RESOURCE_REQUIREMENT"},
}
courses = store()  # What takes the place of moto's account of a job, by id.


def write_log(stream, lines):
    logs = backend().logs_backend
    logs.ensure_log_group(LOG_GROUP)
    logs.create_log_stream(LOG_GROUP, stream)
    if lines:
        logs.put_log_events(LOG_GROUP, stream, [{"timestamp": int(time.time() * 1000), "message": line} for line in lines])


def act_out(job):
    script = " ".join(job["container"]["command"]).removeprefix("sh -c ")
    script = re.sub(r"Ref::(\w+)", lambda found: job["parameters"].get(found[1], found[0]), script)
    steps = [step.strip().partition(" ") for step in script.split(";")]
    stream = job["container"]["logStreamName"]
    write_log(stream, [words for verb, _, words in steps if verb == "echo"])
    verb, _, words = steps[-1]
    if verb in MISHAPS:
        return {"statusReason": ""} | MISHAPS[verb]
    if verb in STAYS:
        return {"status": STAYS[verb], "attempts": [], "stoppedAt": None}
    code = int(words) if verb == "exit" else 0
    reason = {"statusReason": "Essential container in task exited"}
    attempt = reason | {"container": {"exitCode": code, "logStreamName": stream}}
    return reason | {"status": "FAILED" if code else "SUCCEEDED", "attempts": [attempt]}


@corrects(
    "SubmitJob", sources=[sdk("batch", "AttemptContainerDetail.LogStreamName"), assumed("the reasons that a job gives for its ending")]
)
def submit(request, moto):
    default_user_config["batch"]["use_docker"] = False
    reply = moto(request)
    if "arrayProperties" not in request:
        courses[reply["jobId"]] = act_out(moto({"jobs": [reply["jobId"]]}, "DescribeJobs")["jobs"][0])
    return reply


@corrects("DescribeJobs", sources=[assumed("the shape of the attempts that SubmitJob acts out")])
def describe(request, moto):
    return {"jobs": [job | courses.get(job["jobId"], {}) for job in moto(request)["jobs"]]}


@corrects("ListJobs", sources=[sdk("batch", "ListJobsInput.JobStatus")])
def list_jobs(request, moto):
    if "jobStatus" not in request or "filters" in request:
        return moto(request)
    jobs = moto({key: value for key, value in request.items() if key != "jobStatus"})["jobSummaryList"]
    jobs = [job | {"status": courses.get(job["jobId"], job)["status"]} for job in jobs]
    return {"jobSummaryList": [job for job in jobs if job["status"] == request["jobStatus"]]}


def stop(request, statuses, flag):
    course = courses[request["jobId"]]
    if course["status"] in statuses:
        course |= {"status": "FAILED", "statusReason": request["reason"], flag: True}
    return {}


@corrects("CancelJob", sources=[sdk("batch", "CancelJob"), assumed("the request's reason becomes statusReason")])
def cancel(request, _moto):
    return stop(request, ["RUNNABLE"], "isCancelled")


@corrects("TerminateJob", sources=[sdk("batch", "TerminateJob"), assumed("the request's reason becomes statusReason")])
def terminate(request, _moto):
    return stop(request, ["RUNNABLE", "RUNNING"], "isTerminated")
