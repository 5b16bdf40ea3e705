package taskdef

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
)

// Check catches, in check mode too, the mistakes that ECS is sure to refuse.
func Check(definition document.Doc) (faults document.Faults) {
	awsvpc := definition.String("networkMode") == "awsvpc"
	fargate := slices.Contains(definition.Strings("requiresCompatibilities"), "FARGATE")
	faults.If(fargate && !awsvpc, "To use FARGATE launch type, network_mode must be awsvpc")
	faults.If(fargate && len(definition.Docs("placementConstraints")) > 0, "Task placement constraints are not supported for tasks run on Fargate")
	for i, container := range definition.Docs("containerDefinitions") {
		for _, fault := range slices.Concat(checkContainer(container, awsvpc), checkMemory(container), checkLinux(container.Doc("linuxParameters"), fargate)) {
			faults = append(faults, fmt.Errorf("containers[%d].%w", i, fault))
		}
	}
	return faults
}

func checkLinux(parameters document.Doc, fargate bool) (faults document.Faults) {
	const notOnFargate = "linuxParameters.%s parameter is not supported with the FARGATE launch type."
	for _, key := range []string{"maxSwap", "sharedMemorySize"} {
		faults.If(fargate && parameters[key] != nil, notOnFargate, key)
	}
	faults.If(fargate && len(parameters.Docs("devices")) > 0, notOnFargate, "devices")
	faults.If(parameters.Int("maxSwap") < 0, "linuxParameters: Accepted values for maxSwap are 0 or any positive integer.")
	swappiness := parameters.Int("swappiness")
	faults.If(swappiness < 0 || swappiness > 100, "linuxParameters: Accepted values for swappiness are whole numbers between 0 and 100.")
	return faults
}

// leastMemory is, in MiB, what ECS documents for the oldest Docker that it runs. Later ones need 6.
const leastMemory = 4

func checkMemory(container document.Doc) (faults document.Faults) {
	for _, key := range []string{"memory", "memoryReservation"} {
		size := container.Int(key)
		faults.If(size != 0 && size < leastMemory, "%s is in MiB and must be at least %d, not %d", key, leastMemory, size)
	}
	limit, reserved := container.Int("memory"), container.Int("memoryReservation")
	faults.If(limit != 0 && limit < reserved, "memory is %d, and must be at least memoryReservation (%d)", limit, reserved)
	return faults
}

func checkContainer(container document.Doc, awsvpc bool) (faults document.Faults) {
	for _, key := range []string{"name", "image"} {
		faults.If(container.String(key) == "", "%s is required", key)
	}
	for i, file := range container.Docs("environmentFiles") {
		faults.If(file.String("type") != "s3", "environmentFiles[%d].type is wrong. The only supported value for environmentFiles is s3.", i)
	}
	if !awsvpc {
		return faults
	}
	faults.If(container.String("hostname") != "", "hostname parameter is not supported when the awsvpc network mode is used.")
	faults.If(len(container.Docs("extraHosts")) > 0, "extraHosts parameter is not supported when the awsvpc network mode is used.")
	faults.If(len(container.Strings("links")) > 0,
		"links cannot be used with network_mode awsvpc: links parameter is not supported if network mode is awsvpc.")
	for i, port := range container.Docs("portMappings") {
		host, inside := port.Int("hostPort"), port.Int("containerPort")
		faults.If(host != 0 && host != inside,
			"portMappings[%d].hostPort is %d, but with network_mode awsvpc it must be left out or equal containerPort (%d). "+
				"In awsvpc network mode, host port must be set to the same as container port or not be set", i, host, inside)
	}
	return faults
}

var familyName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w-]{1,255}$`) })

// CheckNew adds to [Check] what is only for a revision that is yet to be registered: one that exists is its own proof.
func CheckNew(definition document.Doc) (faults document.Faults) {
	family := definition.String("family")
	faults.If(!familyName().MatchString(family), "family must be up to 255 letters, digits, hyphens and underscores, not %q", family)
	seen := map[string]bool{}
	for _, container := range definition.Docs("containerDefinitions") {
		faults.If(seen[container.String("name")], "two containers are named %s", container.String("name"))
		seen[container.String("name")] = true
		if _, err := ParseImage(container.String("image")); err != nil && container.String("image") != "" {
			faults = append(faults, fmt.Errorf("container %s: %w", container.String("name"), err))
		}
	}
	if slices.Contains(definition.Strings("requiresCompatibilities"), "FARGATE") {
		faults = append(faults, checkFargateSize(definition.String("cpu"), definition.String("memory")))
	}
	return append(faults, CheckSecrets(definition)...)
}

// CheckSecrets refuses a secret's ARN with only some of the fields that may follow it. ECS registers that, and then starts no task.
func CheckSecrets(definition document.Doc) (faults document.Faults) {
	const bare, withAllFields = 7, 10
	for _, container := range definition.Docs("containerDefinitions") {
		for _, secret := range slices.Concat(container.Docs("secrets"), container.Docs("logConfiguration.secretOptions")) {
			fields := strings.Split(secret.String("valueFrom"), ":")
			faults.If(len(fields) > bare && len(fields) != withAllFields && fields[0] == "arn" && fields[2] == "secretsmanager",
				"secret %s of container %s must have all of :json-key:version-stage:version-id after its ARN, or none: for a key alone, end it in :key::",
				secret.String("name"), container.String("name"))
		}
	}
	return faults
}

// fargateMemory lists, in MiB, what goes with each number of CPU units.
var fargateMemory = map[int][]int{
	256: {512, 1024, 2048}, 512: gigabytes(1, 4, 1), 1024: gigabytes(2, 8, 1), 2048: gigabytes(4, 16, 1),
	4096: gigabytes(8, 30, 1), 8192: gigabytes(16, 60, 4), 16384: gigabytes(32, 120, 8),
}

func gigabytes(least, most, step int) (sizes []int) {
	for size := least; size <= most; size += step {
		sizes = append(sizes, size*1024)
	}
	return sizes
}

// checkFargateSize leaves the sizes above its table to AWS, which keeps adding some.
func checkFargateSize(cpuText, memoryText string) error {
	const refusal = "No Fargate configuration exists for given values"
	cpu, _ := strconv.Atoi(inSmallUnits(cpuText, "vcpu"))
	memory, _ := strconv.Atoi(inSmallUnits(memoryText, "gb"))
	sizes := fargateMemory[cpu]
	switch {
	case cpuText == "" || memoryText == "":
		return errors.New("a definition for Fargate needs cpu and memory")
	case cpu > 16384 || slices.Contains(sizes, memory):
		return nil
	case sizes == nil:
		return fmt.Errorf("cpu %s is no Fargate size: use 256, 512, 1024, 2048, 4096, 8192 or 16384 (%s)", cpuText, refusal)
	}
	choices := strings.Trim(fmt.Sprint(sizes), "[]")
	if len(sizes) > 4 {
		choices = fmt.Sprintf("%d to %d in steps of %d", sizes[0], sizes[len(sizes)-1], sizes[1]-sizes[0])
	}
	return fmt.Errorf("on Fargate, cpu %s goes with a memory of %s, not %s (%s)", cpuText, choices, memoryText, refusal)
}

// CheckLoadBalancers refuses one that points at a container or port that the definition lacks.
func CheckLoadBalancers(definition document.Doc, balancers []document.Doc) (faults document.Faults) {
	for i, balancer := range balancers {
		option, name, port := fmt.Sprintf("load_balancers[%d]", i), balancer.String("containerName"), balancer.Int("containerPort")
		container, err := findContainer(definition, option, name)
		isMapped := slices.ContainsFunc(container.Docs("portMappings"), func(mapping document.Doc) bool {
			return mapping.Int("containerPort") == port || mapping["containerPortRange"] != nil
		})
		switch {
		case name == "":
		case err != nil:
			faults = append(faults, ansible.WithPhrase(err, "The container %s does not exist in the task definition.", name))
		default:
			if port != 0 && !isMapped {
				faults = append(faults, fmt.Errorf("%s: The container %s did not have a container port %d defined.", option, name, port))
			}
		}
	}
	return faults
}
