# Usage: workload.sh BEHAVIOUR VERSION. Appends "event version task seconds-since-boot code" to /record/log.
behaviour=$1 version=$2

note() {
	read -r now _ </proc/uptime
	echo "$1 $version $TASK $now ${2:-0}" >>/record/log
}
end() {
	note "$1" "$2"
	exit "$2"
}
# In the background, so that the trap need not wait for it.
pause() {
	sleep "$1" &
	wait
}

trap 'end stopped 0' TERM
[ "$behaviour" = sick-dirty ] && trap 'end stopped 143' TERM
note start

case $behaviour in
exit-0 | periodic) end exit 0 ;;
exit-1 | job-fails) end exit 1 ;;
crash-3 | crash-8) pause "${behaviour#crash-}"; end exit 1 ;;
one-shot | job-passes) pause 0.2; end exit 0 ;;
long-one-shot) pause 4; end exit 0 ;;
*late-0 | *late-1) pause 10; end exit "${behaviour##*-}" ;;
mendable) pause 1; [ -e /record/mended ] || end exit 1; end exit 0 ;;
sick-*) pause 1d ;;
slow) pause 3 ;;
flaky)
	if [ "$SLOT" = 1 ]; then
		echo >>/record/tries
		[ "$(wc -l </record/tries)" -gt 4 ] || end exit 1
	fi
	;;
esac
note ready
: >/tmp/ready
pause 1d
