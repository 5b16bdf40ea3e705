package main

import "longshore.containers/moduleutil/awsutil"

func (p *planner) follow(previous, change awsutil.Doc) {}
